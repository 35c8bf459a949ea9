import { describeLine, quoteOf } from '@countersign/workflows/rules/line-comments';
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from 'react';
import { Untrusted } from '../ui/untrusted';
import type { Token } from './highlight';
import { LineText } from './line-text';
import type { Notes, SentComment } from './notes';
import { placeOf, type Row } from './rows';
import { Thread } from './thread';

const looks = {
  add: {
    row: 'bg-good-wash',
    sign: "before:text-good before:content-['+']",
    mark: 'bg-good-mark',
    Tag: 'ins',
  },
  del: {
    row: 'bg-bad-wash',
    sign: "before:text-bad before:content-['−']",
    mark: 'bg-bad-mark',
    Tag: 'del',
  },
  normal: { row: '', sign: '', mark: '', Tag: 'span' },
} as const;

// Numbers and signs are drawn by CSS, so that copying lines copies only the code.
const number =
  'w-11 shrink-0 whitespace-nowrap pr-1.5 text-right text-muted before:content-[attr(data-line)]';

const plus =
  "after:absolute after:top-0.5 after:left-0.5 after:hidden after:size-4 after:rounded-sm after:bg-accent-fill after:text-center after:text-on-fill after:leading-4 after:content-['+'] focus-visible:after:block group-hover/line:after:block";

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 };

/** A file's lines are one stop for Tab, and the arrow keys move among them. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = steps[event.key];
  const file = event.currentTarget.closest('article');
  if (!step || !file) return;
  event.preventDefault();
  const gutters = [...file.querySelectorAll<HTMLElement>('[data-gutter]')];
  const next = gutters.indexOf(event.currentTarget) + step;
  gutters[Math.min(Math.max(next, 0), gutters.length - 1)]?.focus();
}

function Numbers({ row }: { row: Row }): ReactNode {
  const removed = row.kind === 'del';
  return (
    <>
      <span data-line={row.before} className={`${number} ${removed ? '' : 'max-sm:hidden'}`} />
      <span data-line={row.after} className={`${number} ${removed ? 'max-sm:hidden' : ''}`} />
    </>
  );
}

interface Props {
  path: string;
  row: Row;
  tokens: Token[] | undefined;
  first: boolean;
  sent: SentComment[] | undefined;
  draft: string | undefined;
  full: boolean;
  write: Notes['write'];
}

export const Line = memo(function Line(props: Props): ReactNode {
  const { path, row, tokens, first, sent, draft, full, write } = props;
  const [editing, setEditing] = useState(false);
  const gutter = useRef<HTMLButtonElement>(null);
  const place = placeOf(row);
  if (row.kind === 'hunk' || row.kind === 'note' || !place) {
    return (
      <div
        className={`truncate px-3 py-0.5 text-muted ${row.kind === 'hunk' ? 'bg-sunken' : 'italic'}`}
      >
        <Untrusted>{row.text}</Untrusted>
      </div>
    );
  }
  const { Tag, ...look } = looks[row.kind];
  return (
    <>
      <div className={`group/line flex ${look.row}`}>
        {write ? (
          <button
            ref={gutter}
            type="button"
            data-gutter
            tabIndex={first ? 0 : -1}
            aria-label={`Comment on ${describeLine(place)}`}
            onClick={() => setEditing(true)}
            onKeyDown={moveFocus}
            className={`relative flex shrink-0 scroll-my-32 -outline-offset-2 ${plus}`}
          >
            <Numbers row={row} />
          </button>
        ) : (
          <Numbers row={row} />
        )}
        <Tag
          className={`relative min-w-0 flex-1 whitespace-break-spaces pr-2 pl-5 no-underline before:absolute before:left-1 ${look.sign}`}
        >
          <LineText row={row} tokens={tokens} mark={look.mark} />
        </Tag>
      </div>
      {(sent || (write && (editing || draft !== undefined))) && (
        <Thread
          line={describeLine(place)}
          sent={sent ?? []}
          draft={draft}
          editing={editing && write !== null}
          full={full}
          onEdit={() => setEditing(true)}
          onWrite={(text) => write?.({ path, ...place, quote: quoteOf(row.text), text })}
          onClose={() => {
            setEditing(false);
            gutter.current?.focus();
          }}
        />
      )}
    </>
  );
});
