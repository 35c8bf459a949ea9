import { limits } from '@countersign/workflows/protocol/limits';
import type { Source } from '@countersign/workflows/protocol/source';
import { noRows, quoted, type Rows, SourceFault, tooManyBytes } from './fault';
import { foldName, namesIn } from './field-names';
import { decode } from './formats/decode';
import { readFeed } from './formats/feed';
import { isObject, looksLikeJson, readJson } from './formats/json';
import { readTable } from './formats/table';

/** Zip, as in .xlsx and .ods; and Excel's older .xls. */
const workbookMarks = ['504b0304', 'd0cf11e0'];

/** The rows in a file or a body, whatever its format and encoding. It never throws for their fault. */
export async function readRows(source: Source, bytes: Buffer): Promise<Rows> {
  try {
    return await rowsOfText(source, textOfBytes(bytes, source.encoding), []);
  } catch (error) {
    if (error instanceof SourceFault) return noRows(error.shortcoming);
    throw error;
  }
}

export function textOfBytes(bytes: Buffer, encoding: string | undefined): string {
  if (bytes.length > limits.sourceBytes) throw tooManyBytes();
  if (workbookMarks.includes(bytes.toString('hex', 0, 4))) {
    throw new SourceFault('unreadable', 'It is a workbook or an archive. Save the sheet as CSV.');
  }
  const text = decode(bytes, encoding);
  if (text.startsWith('%PDF') || text.slice(0, 1000).split('\0').length > 20) {
    throw new SourceFault('unreadable', 'It is not text. Give CSV, TSV, JSON or JSON Lines.');
  }
  return text;
}

/** `ruleNames` are the fields that the Watch's rules read, which help to find a table's header. */
export async function rowsOfText(source: Source, text: string, ruleNames: string[]): Promise<Rows> {
  if (text.trim() === '') {
    throw new SourceFault('cut_short', 'It is empty. For no rows, give a header alone, or [].');
  }
  if (source.feed) return readFeed(source.name, text);
  if (looksLikeJson(text)) return refuseWrapper(source, await readJson(source.name, text));
  if (/^\s*<[!?a-z]/i.test(text)) {
    const words =
      'It is HTML or XML. Give CSV, TSV, JSON or JSON Lines, or use `feed` for RSS and Atom.';
    throw new SourceFault('unreadable', words);
  }
  if (/^\s*(?:(?:\/\/|#).*\n\s*){1,30}(?:\{\s*"|\[\s*\{)/.test(text.slice(0, 5000))) {
    throw new SourceFault('unreadable', 'JSON has no comments. Remove those at its start.');
  }
  if (/^\s*```/.test(text)) {
    throw new SourceFault(
      'unreadable',
      'It is in a Markdown fence. Remove the lines that start with ```.',
    );
  }
  return readTable(source, text, ruleNames);
}

/** An export such as `{ "items": [...] }` would otherwise be rejected as one row with no object. */
function refuseWrapper({ record, push }: Source, read: Rows): Rows {
  const [only, second] = read.rows;
  if (!only || second || push) return read;
  const needed = namesIn([record?.object]).map(foldName);
  const hasObject = (row: unknown): boolean =>
    isObject(row) && Object.keys(row).some((name) => needed.includes(foldName(name)));
  const [field] =
    Object.entries(only.data).find(([, list]) => Array.isArray(list) && hasObject(list[0])) ?? [];
  if (!field || hasObject(only.data)) return read;
  throw new SourceFault(
    'unreadable',
    `Its rows lie under ${quoted(field)}. Give that list alone, for example through a \`command\` that runs jq.`,
  );
}
