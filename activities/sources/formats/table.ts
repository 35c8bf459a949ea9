import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Shortcoming } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import { listed, plural } from '@countersign/workflows/rules/wording';
import { type Flaw, quoted, type Rows, rejectionOf, SourceFault } from '../fault';
import { foldName, mappedNames, namesIn } from '../field-names';
import { mapInSlices } from '../in-slices';
import { type Cell, typeColumns } from './columns';
import { layoutOf } from './layout';
import { type Line, splitAllLines } from './lines';

const MOST_COLUMNS = 2000;

const totalRow: Flaw = {
  code: 'total_row',
  text: 'It is a row of totals, not a record. Remove it from the table.',
};

/** CSV or TSV. `ruleNames` are the fields that the Watch's rules read. */
export async function readTable(source: Source, text: string, ruleNames: string[]): Promise<Rows> {
  const wanted = new Set([...mappedNames(source), ...ruleNames].map(foldName));
  const { delimiter, line } = layoutOf(text, wanted);
  const { lines, brokenAt } = await splitAllLines(fromLine(text, line), delimiter, line);
  const [header, ...below] = lines;
  if (!header)
    throw new SourceFault(
      'cut_short',
      'It has no whole header. See whether it was written in full.',
    );
  const names = columnNames(header, wanted);
  requireObjectColumn(source, names, header.line);
  if (source.lookup && below.length === 0) requireReadColumn(wanted, names, header);

  const read: Rows = { rows: [], unreadable: [], shortcoming: null, table: true };
  const reject = ({ line: at, cells }: Line, flaw: Flaw): void => {
    read.unreadable.push(rejectionOf(source.name, at, flaw, cells.join(delimiter)));
  };
  const body = below.filter((row) => !repeats(header, row));
  const whole = body.filter((row) => {
    const flaw =
      misfitOf(row, names.length) ?? (row === body.at(-1) && isTotal(row) ? totalRow : null);
    if (flaw) reject(row, flaw);
    return !flaw;
  });
  const columns = await typeColumns(
    source,
    names,
    whole.map(({ cells }) => cells),
    delimiter,
  );
  await mapInSlices(whole, (row, at) => {
    const { data, flaw } = rowOf(names, columns, at);
    if (flaw) reject(row, flaw);
    else read.rows.push({ line: row.line, data });
  });
  read.unreadable.sort((a, b) => a.line - b.line);
  return { ...read, shortcoming: endOf(text, body.at(-1), names.length, brokenAt) };
}

function fromLine(text: string, line: number): string {
  let offset = 0;
  for (let at = 1; at < line; at++) offset = text.indexOf('\n', offset) + 1;
  return text.slice(offset);
}

function columnNames({ line, cells }: Line, wanted: Set<string>): string[] {
  const names = cells.slice(0, cells.findLastIndex(Boolean) + 1).map(foldName);
  if (names.length > MOST_COLUMNS) {
    throw new SourceFault(
      'too_large',
      `It has more columns than the limit of ${MOST_COLUMNS}. Leave some out.`,
    );
  }
  return names.map((name, at) => {
    if (name !== '' && names.indexOf(name) === at) return name;
    if (!wanted.has(name)) return `${name || 'column'}_${at + 1}`;
    throw new SourceFault(
      'unreadable',
      `Line ${line} names two columns ${quoted(name)}. Rename one.`,
    );
  });
}

/** Otherwise a line of error text would pass for a table with no rows. */
function requireObjectColumn(source: Source, names: string[], line: number): void {
  const needed = namesIn([source.record?.object]);
  if (needed.length === 0 || needed.some((name) => names.includes(foldName(name)))) return;
  throw new SourceFault(
    'unreadable',
    `It has no column ${quoted(needed[0])}, which \`record.object\` reads. Line ${line} names ${listed(names.map(quoted), 12)}. Mend the header, or \`record.object\`.`,
  );
}

/** The same for a lookup, whose emptiness would make `where` false for every record. */
function requireReadColumn(wanted: Set<string>, names: string[], { line, cells }: Line): void {
  if (wanted.size === 0 || names.some((name) => wanted.has(name))) return;
  throw new SourceFault(
    'unreadable',
    `It has no rows, and line ${line} (${quoted(cells.join(', '))}) names no column that a rule reads. See what the source gives. For no rows, give the header alone, or [].`,
  );
}

/** Tables that were joined keep a header each. */
function repeats(header: Line, { cells }: Line): boolean {
  return cells.length > 1 && header.cells.every((name, at) => name === cells[at]);
}

function misfitOf({ cells }: Line, width: number): Flaw | null {
  if (cells.length >= width && cells.findLastIndex(Boolean) < width) return null;
  const mend =
    cells.length < width
      ? 'Give it every cell, even the empty ones'
      : 'Put quotes around a cell that holds the separator';
  return {
    code: 'wrong_width',
    text: `It has ${plural(cells.length, 'cell')}, and the header has ${width}. ${mend}.`,
  };
}

function isTotal({ cells }: Line): boolean {
  const label = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计):?$/i;
  return cells.includes('') && label.test(cells.find(Boolean) ?? '');
}

function rowOf(names: string[], columns: Cell[][], at: number): { data: JsonObject; flaw?: Flaw } {
  const data: JsonObject = {};
  for (const [column, name] of names.entries()) {
    const cell = columns[column]?.[at];
    if (typeof cell === 'object') return { data, flaw: cell };
    if (cell !== undefined) data[name] = cell;
  }
  return { data };
}

function endOf(
  text: string,
  last: Line | undefined,
  width: number,
  brokenAt: number | null,
): Shortcoming | null {
  if (brokenAt !== null) {
    const words = `A quote that opens at line ${brokenAt} is never closed. See whether it was written in full, or close the quote.`;
    return { code: 'cut_short', text: words };
  }
  if (!last || last.cells.length >= width || text.endsWith('\n')) return null;
  return {
    code: 'cut_short',
    text: `It breaks off in line ${last.line}. See whether it was written or sent in full.`,
  };
}
