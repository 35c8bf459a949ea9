import type { GateView } from '@countersign/workflows/protocol/views';
import { type ReactNode, useRef, useState } from 'react';
import { BallotKeys } from '../gate/ballot-keys';
import { CommentField } from '../gate/comment-field';
import type { Voting } from '../gate/use-vote';
import { Button } from '../ui/button';

type Choice = GateView['choices'][number];

const prompts = {
  approve: { label: 'Why this one?', hint: 'Your reason stays in the Receipt.' },
  revise: { label: 'What should change?', hint: 'The agents get this, and propose again.' },
  answer: { label: 'Your answer', hint: '' },
  reject: { label: 'Why reject them all?', hint: 'Optional. A rejection cannot be taken back.' },
};

interface Props {
  choices: Choice[];
  /** The id of the bid that is picked. */
  picked: string | null;
  voting: Voting;
}

export function SelectBallot({ choices, picked, voting }: Props): ReactNode {
  const [other, setOther] = useState<Choice | null>(null);
  const [tried, setTried] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const verb = other?.verb ?? 'approve';
  const lacksPick = !other && picked === null;
  const lacksComment = (other?.needsComment ?? true) && voting.comment.trim() === '';
  const selecting = picked ? `Select ${picked} and sign its Contract` : 'Select a Proposal';

  function turnTo(choice: Choice | null): void {
    setOther(choice);
    setTried(false);
    field.current?.focus();
  }

  function send(): void {
    setTried(lacksPick || lacksComment);
    if (lacksPick) return;
    if (lacksComment) field.current?.focus();
    else voting.cast(verb, other ? undefined : (picked ?? undefined));
  }

  return (
    <>
      <CommentField
        ref={field}
        {...prompts[verb]}
        invalid={tried && lacksComment}
        voting={voting}
        onSend={send}
        onBack={() => setOther(null)}
      />
      {tried && (lacksPick || lacksComment) && (
        <p role="alert" className="text-bad text-sm">
          {lacksPick ? 'Pick one of the teams on offer first.' : 'Write your reason first.'}
        </p>
      )}
      <Button
        data-casts
        variant={verb === 'reject' ? 'danger' : 'primary'}
        size="large"
        className="w-full"
        aria-disabled={voting.sending || (!other && !voting.seen)}
        onClick={send}
      >
        {other?.label ?? selecting}
      </Button>
      <div className="flex flex-wrap gap-2 *:min-h-9 *:grow lg:*:min-h-8">
        {other ? (
          <Button onClick={() => turnTo(null)}>Go back</Button>
        ) : (
          choices
            .filter((choice) => choice.verb !== 'approve')
            .map((choice) => (
              <Button key={choice.verb} size="small" onClick={() => turnTo(choice)}>
                {choice.label}
              </Button>
            ))
        )}
      </div>
      <BallotKeys
        choices={choices}
        voting={voting}
        onKey={(choice) => turnTo(choice.verb === 'approve' ? null : choice)}
      />
    </>
  );
}
