import type { GateView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { explain } from '../client/api';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Paragraph } from '../ui/untrusted';
import { useVote, type Voting } from './use-vote';

interface Props {
  gate: GateView;
  className: string;
  /** The ballot, for a viewer who can vote. */
  children(voting: Voting): ReactNode;
}

export function Decision({ gate, className, children }: Props): ReactNode {
  const voting = useVote(gate);
  const open = gate.status === 'open';
  const canVote = open && gate.cannotVote === null;
  const unsent = !canVote && !voting.sending && voting.comment.trim() !== '';
  if (!open && !unsent && !voting.error) return null;
  return (
    <section
      aria-label="Your decision"
      className={`panel space-y-2 p-3 shadow-xs print:hidden ${className}`}
    >
      {Boolean(voting.error) && (
        <Notice tone="bad" role="alert">
          {explain(voting.error)}
        </Notice>
      )}
      {canVote && children(voting)}
      {open && !canVote && (
        <p className="text-sm">
          <span className="font-medium">You cannot vote here.</span> {gate.cannotVote}
        </p>
      )}
      {unsent && (
        <div className="space-y-1.5 text-sm">
          <p className="font-medium">Your comment was not sent</p>
          <Paragraph className="line-clamp-6 select-all rounded-md bg-sunken px-2.5 py-1.5">
            {voting.comment}
          </Paragraph>
          <Button size="small" onClick={() => voting.setComment('')}>
            Discard it
          </Button>
        </div>
      )}
    </section>
  );
}
