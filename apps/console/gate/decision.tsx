import type { GateView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { explain } from '../client/api';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Paragraph } from '../ui/untrusted';
import { Ballot } from './ballot';
import { useVote } from './use-vote';

const footOfPhone =
  'max-lg:sticky max-lg:bottom-0 max-lg:z-20 max-lg:-mx-4 max-lg:mt-auto max-lg:rounded-none max-lg:border-x-0 max-lg:border-b-0 max-lg:px-4 max-lg:shadow-[0_-4px_12px_#0000000f] sm:max-lg:-mx-6 sm:max-lg:px-6';

export function Decision({ gate, className }: { gate: GateView; className: string }): ReactNode {
  const voting = useVote(gate);
  const open = gate.status === 'open';
  const canVote = open && gate.cannotVote === null;
  const unsent = !canVote && !voting.sending && voting.comment.trim() !== '';
  if (!open && !unsent && !voting.error) return null;
  return (
    <section
      aria-label="Your decision"
      className={`panel space-y-2 p-3 shadow-xs print:hidden ${footOfPhone} ${className}`}
    >
      {Boolean(voting.error) && (
        <Notice tone="bad" role="alert">
          {explain(voting.error)}
        </Notice>
      )}
      {canVote && <Ballot choices={gate.choices} options={gate.options} voting={voting} />}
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
