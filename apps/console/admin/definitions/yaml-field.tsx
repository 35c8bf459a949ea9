import type { Reading } from '@countersign/workflows/protocol/policy-views';
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  type Ref,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { Sentence } from '../../ui/untrusted';

export interface YamlHandle {
  /** Focuses the field with that line selected and in sight. */
  goTo(line: number): void;
}

interface Props {
  label: string;
  text: string;
  problems: Reading['problems'];
  onChange(text: string): void;
  /** For Ctrl+Enter, or ⌘+Enter. */
  onSubmit?(): void;
  ref?: Ref<YamlHandle>;
}

/** The text area and the lines behind it must break their text at the very same places. */
const flow = 'wrap-anywhere whitespace-pre-wrap pr-3 pl-12';

interface LineProps {
  number: number;
  text: string;
  fault: string;
  /** The caret is in it. */
  current: boolean;
}

/** It takes the height of its text, which it hides, so that a wrapped line keeps its number. */
const Line = memo(function Line({ number, text, fault, current }: LineProps): ReactNode {
  return (
    <div className={`relative ${flow} ${fault ? 'bg-bad-wash' : ''}`}>
      <span
        className={`absolute inset-y-0 left-0 w-10 pr-2 text-right text-xs leading-[inherit] ${fault ? 'bg-bad-fill text-on-fill' : current ? 'text-ink' : 'text-muted'}`}
      >
        {number}
      </span>
      <span className="invisible">{text || ' '}</span>
      {fault && current && (
        <p className="absolute top-full right-3 left-12 z-10 mt-1 line-clamp-4 w-fit rounded-md border border-bad/40 bg-panel px-2 py-1 font-sans text-sm shadow-lg">
          <Sentence>{fault}</Sentence>
        </p>
      )}
    </div>
  );
});

/** A new line starts where the one before it did, or under the text of a list's item. */
function keepIndent(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { value, selectionStart } = event.currentTarget;
  const line = value.slice(0, selectionStart).split('\n').at(-1) ?? '';
  const width = /^ *(?:- (?=\w+:))?/.exec(line)?.[0].length ?? 0;
  // Of the ways to insert text, only this one can be undone.
  if (document.execCommand('insertText', false, `\n${' '.repeat(width)}`)) event.preventDefault();
}

/** A text area with numbered lines. Those at fault are marked, and a problem leads to its line. */
export function YamlField({ label, text, problems, onChange, onSubmit, ref }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const behind = useRef<HTMLDivElement>(null);
  const problemsId = useId();
  const [caretLine, setCaretLine] = useState<number | null>(null);
  const lines = text.split('\n');
  const faultAt = (number: number): string =>
    problems.flatMap(({ line, message }) => (line === number ? message : [])).join('\n');

  function goTo(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    behind.current?.children[line - 1]?.scrollIntoView({ block: 'center' });
    setCaretLine(line);
  }
  useImperativeHandle(ref, () => ({ goTo }));

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key === 'Escape') setCaretLine(null);
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    if (event.ctrlKey || event.metaKey) onSubmit?.();
    else keepIndent(event);
  }

  return (
    <div className="space-y-2">
      <div className="panel max-h-[65vh] overflow-y-auto font-mono text-[1rem]/6 focus-within:border-accent focus-within:ring-1 focus-within:ring-accent sm:text-[0.8125rem]/5">
        <div className="relative">
          <div className="absolute inset-y-0 left-0 w-10 border-r bg-sunken" />
          <div
            ref={behind}
            aria-hidden
            className="pointer-events-none min-h-44 select-none pt-2 pb-8"
          >
            {lines.map((line, index) => (
              <Line
                key={index}
                number={index + 1}
                text={line}
                fault={faultAt(index + 1)}
                current={caretLine === index + 1}
              />
            ))}
          </div>
          <textarea
            ref={field}
            aria-label={label}
            aria-invalid={problems.length > 0}
            aria-describedby={problemsId}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={text}
            onChange={(event) => onChange(event.target.value)}
            onKeyDown={onKeyDown}
            onSelect={({ currentTarget: { value, selectionStart } }) =>
              setCaretLine(value.slice(0, selectionStart).split('\n').length)
            }
            onBlur={() => setCaretLine(null)}
            className={`absolute inset-0 size-full resize-none overflow-hidden bg-transparent py-2 outline-none ${flow}`}
          />
        </div>
      </div>
      <Problems id={problemsId} problems={problems} goTo={goTo} />
    </div>
  );
}

function Problems({
  id,
  problems,
  goTo,
}: Pick<Props, 'problems'> & YamlHandle & { id: string }): ReactNode {
  return (
    <ul id={id} aria-live="polite" className="space-y-1.5 text-sm empty:hidden">
      {problems.map(({ line, field, message }) => (
        <li
          key={`${line} ${field} ${message}`}
          className="wrap-anywhere rounded-lg border border-bad/25 bg-bad-wash px-3 py-2"
        >
          {line !== null && (
            <button
              type="button"
              className="link -my-2 mr-2 py-2 font-medium"
              onClick={() => goTo(line)}
            >
              Line {line}
            </button>
          )}
          {field && <code className="mr-2 font-mono text-muted text-xs">{field}:</code>}
          <Sentence>{message}</Sentence>
        </li>
      ))}
    </ul>
  );
}
