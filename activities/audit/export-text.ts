import type { ExportRecord } from '@countersign/workflows/protocol/audit';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { type Options, stringify } from 'csv-stringify/sync';
import { digestOf } from '../ledger/digest';

const columns = [
  'at',
  'who',
  'what',
  'project',
  'title',
  'type',
  'chain',
  'sequence',
  'actor',
  'digest',
  'previous',
  'content',
  'version',
  'data',
];

export const csvOptions: Options = {
  escape_formulas: true,
  record_delimiter: 'windows',
  quoted_match: /[\r\n\t;]/,
};

/** Each line is numbered and summed, which shows careless edits even where no chain would. */
export function jsonLinesOf(records: ExportRecord[], firstLine: number): string {
  return records
    .map((record, index) => ({ line: firstLine + index, ...record }))
    .map((numbered) => `${visibleJson({ ...numbered, checksum: digestOf(numbered) })}\n`)
    .join('');
}

/** For a spreadsheet: only the rows, with no cell that it would take for a formula. */
export function csvOf(records: ExportRecord[]): string {
  const rows = records
    .filter((record) => record.record === 'row')
    .map((row) => ({
      ...row,
      who: visibleText(row.who),
      title: row.title && visibleText(row.title),
      data: visibleJson(row.data),
    }));
  return stringify(rows, { ...csvOptions, columns, header: records[0]?.record === 'start' });
}

/** The same JSON, but safe on a terminal: characters that would be hidden are escaped. */
function visibleJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/gu, (character) =>
    visibleText(character) === character ? character : character.replace(/./gs, escaped),
  );
}

function escaped(codeUnit: string): string {
  return `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
