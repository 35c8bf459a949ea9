import type { Reading } from '@countersign/workflows/protocol/policy-views';
import { type ReactNode, useId, useRef } from 'react';

interface Props {
  label: string;
  text: string;
  problems: Reading['problems'];
  onChange(text: string): void;
}

/** A text area with numbered lines. Those at fault are marked, and a problem leads to its line. */
export function YamlField({ label, text, problems, onChange }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const problemsId = useId();
  const lines = text.split('\n');
  const numbers = Array.from({ length: Math.max(lines.length + 1, 8) }, (_, index) => index + 1);

  function select(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    field.current?.focus();
    field.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }

  return (
    <div className="space-y-2">
      <div className="panel flex max-h-[60vh] items-start overflow-y-auto font-mono text-[0.8125rem]/5 focus-within:border-accent">
        <div aria-hidden className="shrink-0 select-none border-r bg-sunken py-2 text-right">
          {numbers.map((number) => (
            <div
              key={number}
              className={`min-w-9 px-2 ${problems.some(({ line }) => line === number) ? 'bg-bad-fill text-on-fill' : 'text-muted'}`}
            >
              {number}
            </div>
          ))}
        </div>
        <textarea
          ref={field}
          aria-label={label}
          aria-invalid={problems.length > 0}
          aria-describedby={problemsId}
          rows={numbers.length}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          value={text}
          onChange={(event) => onChange(event.target.value)}
          className="min-w-0 flex-1 resize-none overflow-y-hidden bg-transparent px-3 py-2 outline-none"
        />
      </div>
      <ul id={problemsId} aria-live="polite" className="space-y-1.5 text-sm empty:hidden">
        {problems.map(({ line, field: name, message }) => (
          <li
            key={`${line} ${name} ${message}`}
            className="wrap-anywhere rounded-lg border border-bad/25 bg-bad-wash px-3 py-2"
          >
            {line !== null && (
              <button type="button" className="link mr-2 font-medium" onClick={() => select(line)}>
                Line {line}
              </button>
            )}
            {name && <code className="mr-2 font-mono text-xs">{name}</code>}
            {message}
          </li>
        ))}
      </ul>
    </div>
  );
}
