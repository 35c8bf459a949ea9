import { limits } from '@countersign/workflows/protocol/limits';
import type { LineComment } from '@countersign/workflows/protocol/line-comment';
import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Line } from './line';
import { commentsOn, type Notes } from './notes';
import type { Row } from './rows';
import { useNear } from './use-near';
import { useTokens } from './use-tokens';

export const FIRST_ROWS = 400;
const MORE_ROWS = 5000;
const BLOCK_ROWS = 100;

interface Props {
  path: string;
  rows: Row[];
  notes: Notes;
}

function isOn(row: Row, { side, line }: LineComment): boolean {
  return row[side] === line;
}

/** In a long file, the blocks that are off the screen are neither laid out nor coloured. */
function Block({ path, rows, notes, start }: Props & { start: number }): ReactNode {
  const [near, ref] = useNear();
  const tokens = useTokens(path, rows, [start, start + BLOCK_ROWS], near);
  const lines = rows.slice(start, start + BLOCK_ROWS);
  const sent = notes.sent.filter((comment) => comment.path === path);
  const drafts = notes.drafts.filter((comment) => comment.path === path);
  const skippable = '[contain-intrinsic-size:auto_125rem] [content-visibility:auto]';
  return (
    <div ref={ref} className={lines.length === BLOCK_ROWS ? skippable : ''}>
      {lines.map((row, index) => {
        const here = sent.filter((comment) => isOn(row, comment));
        return (
          <Line
            key={rows.indexOf(row, start)}
            path={path}
            row={row}
            tokens={tokens?.get(row)}
            // The first row of all is a hunk's header.
            first={start + index === 1}
            sent={here.length > 0 ? here : undefined}
            draft={drafts.find((draft) => isOn(row, draft))?.text}
            full={notes.drafts.length >= limits.lineComments}
            write={notes.write}
          />
        );
      })}
    </div>
  );
}

export function DiffLines({ path, rows, notes }: Props): ReactNode {
  const [shown, setShown] = useState(() => {
    const comments = commentsOn(notes, path);
    const last = rows.findLastIndex((row) => comments.some((comment) => isOn(row, comment)));
    return Math.max(FIRST_ROWS, Math.ceil((last + 1) / BLOCK_ROWS) * BLOCK_ROWS);
  });
  const blocks = Math.ceil(Math.min(shown, rows.length) / BLOCK_ROWS);
  const starts = Array.from({ length: blocks }, (_, block) => block * BLOCK_ROWS);
  const left = rows.length - shown;
  return (
    <>
      <div className="font-mono text-xs/5 [font-variant-ligatures:none] [tab-size:4]">
        {starts.map((start) => (
          <Block key={start} path={path} rows={rows} notes={notes} start={start} />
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
