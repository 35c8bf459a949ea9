import { plural } from '@countersign/workflows/rules/wording';
import { memo, type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Untrusted } from '../ui/untrusted';
import { type Row, withoutCarriageReturn } from './rows';

export const FIRST_ROWS = 600;
const MORE_ROWS = 5000;
const BLOCK_ROWS = 100;
const LONGEST_LINE = 1000;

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
const gutter =
  'w-11 shrink-0 whitespace-nowrap pr-1.5 text-right text-muted before:content-[attr(data-line)]';

function LongLine({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (whole) return <Untrusted>{text}</Untrusted>;
  return (
    <>
      <Untrusted>{text.slice(0, LONGEST_LINE).toWellFormed()}</Untrusted>{' '}
      <button type="button" className="link font-sans" onClick={() => setWhole(true)}>
        Show {plural(text.length - LONGEST_LINE, 'more character')}
      </button>
    </>
  );
}

function LineText({ row, mark }: { row: Row; mark: string }): ReactNode {
  if (row.text.length > LONGEST_LINE) return <LongLine text={row.text} />;
  const text = withoutCarriageReturn(row.text);
  const [start, end] = row.differs ?? [text.length, text.length];
  return (
    <>
      <Untrusted>{text.slice(0, start)}</Untrusted>
      {start < end && (
        <span className={`rounded-xs ${mark}`}>
          <Untrusted>{text.slice(start, end)}</Untrusted>
        </span>
      )}
      <Untrusted>{text.slice(end)}</Untrusted>
      {text !== row.text && (
        <span title="A carriage return" className="ml-1 select-none text-[0.625rem] text-muted">
          CR
        </span>
      )}
    </>
  );
}

function Line({ row }: { row: Row }): ReactNode {
  if (row.kind === 'hunk' || row.kind === 'note') {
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
    <div className={`flex ${look.row}`}>
      <span
        data-line={row.before}
        className={`${gutter} ${row.kind === 'del' ? '' : 'max-sm:hidden'}`}
      />
      <span
        data-line={row.after}
        className={`${gutter} ${row.kind === 'del' ? 'max-sm:hidden' : ''}`}
      />
      <Tag
        className={`relative min-w-0 flex-1 whitespace-break-spaces pr-2 pl-5 no-underline before:absolute before:left-1 ${look.sign}`}
      >
        <LineText row={row} mark={look.mark} />
      </Tag>
    </div>
  );
}

/** In a long file, the browser skips laying out the blocks that are off the screen. */
const Block = memo(function Block({ rows, start }: { rows: Row[]; start: number }): ReactNode {
  const lines = rows.slice(start, start + BLOCK_ROWS);
  return (
    <div
      className={
        lines.length === BLOCK_ROWS
          ? '[contain-intrinsic-size:auto_125rem] [content-visibility:auto]'
          : ''
      }
    >
      {lines.map((row) => (
        <Line key={rows.indexOf(row, start)} row={row} />
      ))}
    </div>
  );
});

export function DiffLines({ rows }: { rows: Row[] }): ReactNode {
  const [shown, setShown] = useState(FIRST_ROWS);
  const blocks = Math.ceil(Math.min(shown, rows.length) / BLOCK_ROWS);
  const starts = Array.from({ length: blocks }, (_, block) => block * BLOCK_ROWS);
  const left = rows.length - shown;
  return (
    <>
      <div className="font-mono text-xs/5 [font-variant-ligatures:none] [tab-size:4]">
        {starts.map((start) => (
          <Block key={start} rows={rows} start={start} />
        ))}
      </div>
      {left > 0 && (
        <div className="border-t bg-sunken p-2 text-center">
          <Button onClick={() => setShown(shown + MORE_ROWS)}>
            {left > MORE_ROWS
              ? `Show ${plural(MORE_ROWS, 'more line')} of ${left.toLocaleString('en-US')}`
              : `Show the other ${plural(left, 'line')}`}
          </Button>
        </div>
      )}
    </>
  );
}
