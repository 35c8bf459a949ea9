import { messageOf } from '@countersign/workflows/protocol/errors';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useMemo, useState } from 'react';
import { LongLine } from '../diff/line-text';
import { Remark } from '../diff/remark';
import { Button } from '../ui/button';
import { type TableRow, tableRows } from './table-rows';

const ROWS_AT_A_TIME = 100;
const MOST_COLUMNS = 50;
const LONGEST_CELL = 200;

const looks = {
  added: { row: 'bg-good-wash', sign: '+' },
  removed: { row: 'bg-bad-wash', sign: '−' },
};

interface CellsProps {
  row: TableRow;
  /** For each column that is shown, whether it holds only numbers. */
  numeric: boolean[];
  heading: boolean;
}

function numericColumns(body: TableRow[], columns: number): boolean[] {
  const sample = body.slice(0, ROWS_AT_A_TIME);
  return Array.from({ length: columns }, (_, column) =>
    sample.every(({ cells }) => /^[-+$€£¥]?[\d,.]*%?$/.test(cells[column] ?? '')),
  );
}

function Cells({ row, numeric, heading }: CellsProps): ReactNode {
  const Cell = heading ? 'th' : 'td';
  const look = row.change && looks[row.change];
  return (
    <tr className={`border-b last:border-0 ${look?.row ?? (heading ? 'bg-sunken' : '')}`}>
      <td className="w-0 whitespace-nowrap px-2.5 py-1 text-right align-top font-mono text-muted text-xs/5">
        {look?.sign}
        {row.number}
      </td>
      {[...numeric.entries()].map(([column, isNumber]) => {
        const text = row.cells[column] ?? '';
        return (
          <Cell key={column} className="border-l px-2.5 py-1 text-left align-top">
            <div
              className={`w-max max-w-72 whitespace-pre-wrap ${isNumber ? 'ml-auto tabular-nums' : ''}`}
            >
              <LongLine text={text} longest={LONGEST_CELL} />
            </div>
          </Cell>
        );
      })}
    </tr>
  );
}

function Rows({ path, rows: [head, ...body] }: { path: string; rows: TableRow[] }): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const changed = body.filter(({ change }) => change);
  // In a long table, the rows that changed could be anywhere.
  const [all, setAll] = useState(changed.length === 0 || body.length <= ROWS_AT_A_TIME);
  if (!head) return <Remark>An empty table.</Remark>;
  const rows = all ? body : changed;
  const widest = body.reduce((most, { cells }) => Math.max(most, cells.length), head.cells.length);
  const columns = Math.min(widest, MOST_COLUMNS);
  const numeric = numericColumns(body, columns);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div tabIndex={0} className="overflow-x-auto -outline-offset-2">
        <table aria-label={visibleLine(path)} className="min-w-full text-sm">
          <thead className="border-b">
            <Cells row={head} numeric={numeric} heading />
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row) => (
              <Cells
                key={`${row.change} ${row.number}`}
                row={row}
                numeric={numeric}
                heading={false}
              />
            ))}
          </tbody>
        </table>
      </div>
      {widest > columns && (
        <Remark>Only the source shows the last {plural(widest - columns, 'column')}.</Remark>
      )}
      {(rows.length > shown || !all) && (
        <div className="flex flex-wrap justify-center gap-2 border-t bg-sunken p-2">
          {rows.length > shown && (
            <Button onClick={() => setShown(shown + 5 * ROWS_AT_A_TIME)}>
              Show more rows ({(rows.length - shown).toLocaleString('en-US')} left)
            </Button>
          )}
          {!all && <Button onClick={() => setAll(true)}>Show the unchanged rows too</Button>}
        </div>
      )}
    </>
  );
}

interface Props {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export default function Table({ path, before, after }: Props): ReactNode {
  const rows = useMemo(() => {
    try {
      return tableRows(path, before, after);
    } catch (error) {
      return visibleLine(messageOf(error));
    }
  }, [path, before, after]);
  if (typeof rows === 'string')
    return <Remark>This cannot be read as a table, so see its source. {rows}</Remark>;
  return <Rows path={path} rows={rows} />;
}
