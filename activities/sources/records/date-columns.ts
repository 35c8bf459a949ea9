import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Flaw } from '../fault';
import { isIdColumn } from '../formats/columns';
import { instantOf, type Zone } from './instants';
import { type Order, provenOrder, readTime } from './read-time';

const SAMPLE_ROWS = 100;

export interface Dated {
  data: JsonObject;
  /** Its cells whose day and month cannot be told apart. They stay as they were written. */
  doubts: { column: string; flaw: Flaw }[];
}

/** Gives a table's columns of dates one spelling, so that a rule reads them alike in any file. */
export function createDateSpeller(
  source: Source,
  rows: JsonObject[],
  zone: Zone,
): (row: JsonObject) => Dated {
  const columns = dateColumns(source, rows).map((column): [string, Order | undefined] => [
    column,
    source.dates ?? provenOrder(rows.map((row) => row[column])),
  ]);
  return (row) => {
    const dated: Dated = { data: columns.length > 0 ? { ...row } : row, doubts: [] };
    for (const [column, order] of columns) {
      const text = row[column];
      if (typeof text !== 'string' || /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\dZ)?$/.test(text)) continue;
      const time = readTime(text, order);
      if ('code' in time) {
        if (time.code === 'ambiguous_date') dated.doubts.push({ column, flaw: time });
      } else if (time.hasClock) dated.data[column] = instantOf(time, zone).replace('.000Z', 'Z');
      else dated.data[column] = new Date(time.wallMs).toISOString().slice(0, 10);
    }
    return dated;
  };
}

function dateColumns(source: Source, rows: JsonObject[]): string[] {
  const samples = new Map<string, unknown[]>();
  for (const row of rows) {
    for (const column in row) {
      const sample = samples.get(column) ?? [];
      if (sample.length < SAMPLE_ROWS) samples.set(column, [...sample, row[column]]);
    }
  }
  return [...samples].flatMap(([column, sample]) =>
    sample.filter(isDate).length * 2 > sample.length && !isIdColumn(source, column) ? [column] : [],
  );
}

/** Not 1.2.10, which is as likely a version, nor a code of eight digits. */
function isDate(value: unknown): boolean {
  if (typeof value !== 'string' || /^\d+$|^\d\d?[.-]\d\d?[.-]\d\d$/.test(value)) return false;
  const time = readTime(value, undefined);
  return !('code' in time) || time.code === 'ambiguous_date';
}
