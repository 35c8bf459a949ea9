import { limits } from '@countersign/workflows/protocol/limits';
import type { GateView } from '@countersign/workflows/protocol/views';
import { MessageSquare } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button';
import { Options } from './options';
import type { Voting } from './use-vote';

type Choice = GateView['choices'][number];

type Props = Pick<GateView, 'choices' | 'options'> & { voting: Voting };

const prompts = {
  approve: { label: 'Comment', hint: 'Optional. It stays on record.' },
  revise: { label: 'What should change?', hint: 'The agent gets this, and starts another round.' },
  answer: { label: 'Your answer', hint: 'The agent gets this, and goes on.' },
  reject: { label: 'Why reject it?', hint: 'Optional. A rejection cannot be taken back.' },
};

/** The first choice takes one press. The others first ask for a comment, or to be sure. */
export function Ballot({ choices, options, voting }: Props): ReactNode {
  const [picked, setPicked] = useState<Choice | null>(null);
  const [writing, setWriting] = useState(voting.comment !== '');
  const [lacksComment, setLacksComment] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const [first, ...others] = choices;
  const main = picked ?? first;
  if (!main) return null;
  const fieldShown = writing || picked !== null || main.needsComment || voting.comment !== '';

  function write(choice: Choice | null): void {
    // The field must be on the screen before it can take the focus.
    flushSync(() => {
      setPicked(choice);
      setWriting(true);
      setLacksComment(false);
    });
    field.current?.focus({ preventScroll: true });
  }

  function send({ verb, needsComment }: Choice): void {
    const lacking = needsComment && voting.comment.trim() === '';
    setLacksComment(lacking);
    if (lacking) field.current?.focus();
    else voting.cast(verb);
  }

  return (
    <>
      <label className={`block space-y-1 ${fieldShown ? '' : 'max-lg:hidden'}`}>
        <span className="block font-medium text-sm">{prompts[main.verb].label}</span>
        <textarea
          ref={field}
          rows={3}
          maxLength={limits.commentCharacters}
          placeholder={prompts[main.verb].hint}
          readOnly={voting.sending}
          aria-invalid={lacksComment}
          value={voting.comment}
          onChange={(event) => {
            setLacksComment(false);
            voting.setComment(event.target.value);
          }}
          className="field block"
        />
      </label>
      {lacksComment && (
        <p role="alert" className="text-bad text-sm">
          Write something for the agent first.
        </p>
      )}
      {main.verb === 'approve' && options.length > 0 ? (
        <Options options={options} voting={voting} />
      ) : (
        <Button
          variant={main.verb === 'reject' ? 'danger' : 'primary'}
          size="large"
          className="w-full"
          aria-disabled={voting.sending}
          onClick={() => send(main)}
        >
          {main.label}
        </Button>
      )}
      <div className="flex flex-wrap gap-2 *:min-h-9 lg:*:min-h-8">
        {picked ? (
          <Button className="grow" onClick={() => write(null)}>
            Go back
          </Button>
        ) : (
          others.map((choice) => (
            <Button key={choice.verb} size="small" className="grow" onClick={() => write(choice)}>
              {choice.label}
            </Button>
          ))
        )}
        {!fieldShown && (
          <Button
            aria-label="Add a comment"
            size="small"
            className="w-9 lg:hidden"
            onClick={() => write(null)}
          >
            <MessageSquare />
          </Button>
        )}
      </div>
    </>
  );
}
