import type { GateOption } from '@countersign/workflows/protocol/gate';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import type { Voting } from './use-vote';

/** None stands out, since only the person can know which is right. */
export function Options({ options, voting }: { options: GateOption[]; voting: Voting }): ReactNode {
  return options.map(({ id, label }) => (
    <Button
      key={id}
      size="large"
      className="w-full"
      data-casts
      aria-disabled={voting.sending || !voting.seen}
      onClick={() => voting.cast('approve', id)}
    >
      {label}
    </Button>
  ));
}
