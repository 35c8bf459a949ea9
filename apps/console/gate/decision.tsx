import type { GateView } from '@countersign/workflows/protocol/views';
import type { KeyboardEvent, ReactNode } from 'react';
import { explain } from '../client/api';
import { Drafts } from '../diff/drafts';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Paragraph } from '../ui/untrusted';
import { Onward, Standing } from './onward';
import { useTriage } from './use-triage';
import { useVote, type Voting } from './use-vote';

interface Props {
  gate: GateView;
  className: string;
  /** The ballot, for a viewer who can vote. */
  children(voting: Voting): ReactNode;
}

/** A key that is held down presses nothing, wherever the focus lands meanwhile. */
function ignoreRepeats(event: KeyboardEvent): void {
  if (event.repeat && event.key !== 'Tab' && event.target instanceof HTMLButtonElement)
    event.preventDefault();
}

export function Decision({ gate, className, children }: Props): ReactNode {
  const voting = useVote(gate);
  const { inbox } = useTriage(gate.id);
  const open = gate.status === 'open';
  const canVote = open && gate.cannotVote === null;
  const unsent = !canVote && !voting.sending && voting.comment.trim() !== '';
  if (!open && !inbox?.next && !unsent && !voting.error && voting.lineComments === 0) return null;
  return (
    <section
      aria-label="Your decision"
      onKeyDown={ignoreRepeats}
      className={`group/ballot panel space-y-2 p-3 shadow-xs print:hidden ${className}`}
    >
      {Boolean(voting.error) && (
        <Notice tone="bad" role="alert">
          {explain(voting.error)}
        </Notice>
      )}
      <Drafts gate={gate} />
      {canVote && children(voting)}
      {open && !canVote && <Standing gate={gate} />}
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
      {!canVote && <Onward gateId={gate.id} />}
    </section>
  );
}
