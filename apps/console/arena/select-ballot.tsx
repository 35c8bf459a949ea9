import { limits } from '@countersign/workflows/protocol/limits';
import type { GateView } from '@countersign/workflows/protocol/views';
import { type ReactNode, useRef, useState } from 'react';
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
      <label className="block space-y-1">
        <span className="block font-medium text-sm">{prompts[verb].label}</span>
        <textarea
          ref={field}
          rows={3}
          maxLength={limits.commentCharacters}
          placeholder={prompts[verb].hint}
          readOnly={voting.sending}
          aria-invalid={tried && lacksComment}
          value={voting.comment}
          onChange={(event) => voting.setComment(event.target.value)}
          className="field block"
        />
      </label>
      {tried && (lacksPick || lacksComment) && (
        <p role="alert" className="text-bad text-sm">
          {lacksPick ? 'Pick one of the teams on offer first.' : 'Write your reason first.'}
        </p>
      )}
      <Button
        variant={verb === 'reject' ? 'danger' : 'primary'}
        size="large"
        className="w-full"
        aria-disabled={voting.sending}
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
    </>
  );
}
