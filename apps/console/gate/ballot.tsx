import type { GateView } from '@countersign/workflows/protocol/views';
import { MessageSquare } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button';
import { BallotKeys } from './ballot-keys';
import { CommentField } from './comment-field';
import { Options } from './options';
import type { Voting } from './use-vote';

type Choice = GateView['choices'][number];

type Props = Pick<GateView, 'choices' | 'options'> & { voting: Voting };

const CONFIRMS_OR_LEAVES = ['Enter', 'Tab', 'Shift'];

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
  const button = useRef<HTMLButtonElement>(null);
  const armed = useRef(false);
  const optionList = useRef<HTMLFieldSetElement>(null);
  const [first, ...others] = choices;
  const main = picked ?? first;
  if (!main) return null;
  const fieldShown = writing || picked !== null || main.needsComment || voting.comment !== '';
  const stillLacks = lacksComment && voting.comment.trim() === '' && voting.lineComments === 0;
  const offersOptions = main.verb === 'approve' && options.length > 0;

  function write(choice: Choice | null): void {
    // The field must be on the screen before it can take the focus.
    flushSync(() => {
      setPicked(choice);
      setWriting(true);
      setLacksComment(false);
    });
    field.current?.focus({ preventScroll: true });
  }

  function onKey(choice: Choice): void {
    if (choice.verb !== 'approve') {
      write(choice === first ? null : choice);
      return;
    }
    flushSync(() => setPicked(null));
    // Whoever approves has what they approve before them.
    scrollTo(0, 0);
    (button.current ?? optionList.current)?.focus({ preventScroll: true });
    armed.current = true;
  }

  /** Whoever types "add a test" outside the field must not approve with its space. */
  function disarm({ key, currentTarget }: KeyboardEvent<HTMLButtonElement>): void {
    if (armed.current && !CONFIRMS_OR_LEAVES.includes(key)) currentTarget.blur();
  }

  function send({ verb, needsComment }: Choice): void {
    const lacking = needsComment && voting.comment.trim() === '' && voting.lineComments === 0;
    setLacksComment(lacking);
    if (lacking) field.current?.focus();
    else voting.cast(verb);
  }

  return (
    <>
      <CommentField
        ref={field}
        {...prompts[main.verb]}
        invalid={stillLacks}
        voting={voting}
        className={fieldShown ? '' : 'max-lg:hidden'}
        onSend={() => (offersOptions ? optionList.current?.focus() : send(main))}
        onBack={() => setPicked(null)}
      />
      {stillLacks && (
        <p role="alert" className="text-bad text-sm">
          Write something for the agent first.
        </p>
      )}
      {offersOptions ? (
        <fieldset
          ref={optionList}
          tabIndex={-1}
          aria-label="Options"
          className="min-w-0 space-y-2 rounded-md"
        >
          <Options options={options} voting={voting} />
        </fieldset>
      ) : (
        <Button
          ref={button}
          data-casts
          onKeyDown={disarm}
          onBlur={() => {
            armed.current = false;
          }}
          variant={main.verb === 'reject' ? 'danger' : 'primary'}
          size="large"
          className="w-full"
          aria-disabled={voting.sending || (main.verb === 'approve' && !voting.seen)}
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
      <BallotKeys choices={choices} voting={voting} onKey={onKey} />
    </>
  );
}
