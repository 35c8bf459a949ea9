import { finished } from 'node:stream/promises';
import { setImmediate as pause } from 'node:timers/promises';
import { parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { MOST_ROWS, tooManyRows } from '../fault';

/** One row of a table, which may span several lines. */
export interface Line {
  line: number;
  cells: string[];
}

export interface Lines {
  /** Without the empty ones. */
  lines: Line[];
  /** Where a quote opens that is never closed. */
  brokenAt: number | null;
}

const SLICE_BYTES = 256 * 1024;

const dialect = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** The first rows of a text that may end anywhere. */
export function splitFirstLines(text: string, delimiter: string, most: number): Line[] {
  const { lines, add } = createCounter(1);
  const rows: string[][] = parseAtOnce(text, {
    ...dialect,
    delimiter,
    to: most,
    skip_records_with_error: true,
  });
  for (const cells of rows) add(cells);
  return lines;
}

/** `from` is the number of the text's first line. */
export async function splitAllLines(text: string, delimiter: string, from: number): Promise<Lines> {
  const { lines, add, next } = createCounter(from);
  const parser = parse({
    ...dialect,
    delimiter,
    skip_records_with_error: true,
    // As a row of another width, each would cost the library an Error, which takes fifty times as long.
    skip_empty_lines: true,
    on_record: (cells, { empty_lines }) => void add(cells, empty_lines),
  }).resume();
  let isBroken = false;
  parser.on('skip', () => {
    isBroken = true;
  });
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; offset += SLICE_BYTES) {
    parser.write(bytes.subarray(offset, offset + SLICE_BYTES));
    await pause();
    if (lines.length > MOST_ROWS + 1) throw tooManyRows();
  }
  await finished(parser.end());
  return { lines, brokenAt: isBroken ? next() + parser.info.empty_lines : null };
}

function createCounter(from: number): {
  lines: Line[];
  /** `skipped` counts all the lines above it that were not added. */
  add(cells: string[], skipped?: number): void;
  next(): number;
} {
  const lines: Line[] = [];
  let line = from;
  const add = (cells: string[], skipped = 0): void => {
    const tidied = cells.map(tidy);
    if (tidied.some(Boolean)) lines.push({ line: line + skipped, cells: tidied });
    for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    line += 1;
  };
  return { lines, add, next: () => line };
}

/** What cannot be seen in a spreadsheet makes no difference here. */
function tidy(cell: string): string {
  if (!/[^ -~]/.test(cell)) return cell.trim();
  return cell.replaceAll('\0', '').replaceAll('\u00A0', ' ').normalize('NFC').trim();
}
