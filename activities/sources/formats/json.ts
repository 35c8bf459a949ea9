import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { limits } from '@countersign/workflows/protocol/limits';
import { visit } from 'jsonc-parser';
import {
  type Flaw,
  MOST_ROWS,
  noRows,
  type Rows,
  rejectionOf,
  SourceFault,
  tooManyRows,
} from '../fault';
import { mapInSlices } from '../in-slices';

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const notAnObject: Flaw = {
  code: 'not_an_object',
  text: 'It is not a JSON object. Give each row as { "field": value }.',
};
const notJson: Flaw = {
  code: 'bad_json',
  text: 'It is not JSON. Give one whole object on each line.',
};
const tooDeep: Flaw = {
  code: 'too_deep',
  text: `It is nested deeper than the limit of ${limits.definitionDepth} levels. Flatten it.`,
};

/** A title such as "[Export]" is not. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\{|\[\s*(?:[{[\]"/]|\d+\s*[,\]]|$))/.test(text);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A list of rows, one row, JSON Lines, or objects one after another as `jq` prints them. */
export async function readJson(source: string, text: string): Promise<Rows> {
  const whole = tryJson(text);
  if (whole !== undefined) return readItems(source, Array.isArray(whole) ? whole : [whole]);
  const start = text.trimStart();
  if (/^\{.*\}[ \t]*\n|^\{.*\n+\{/.test(start))
    return readPieces(source, text.split('\n', 2 * MOST_ROWS + 1));
  if (start.startsWith('{') && /^\}\n+\{/m.test(start))
    return readPieces(source, text.split(/\n(?=\{)/));
  throw faultOf(text);
}

export function parseJson(text: string): unknown {
  const value = tryJson(text);
  if (value === undefined) throw faultOf(text);
  return value;
}

export async function readItems(source: string, items: unknown[]): Promise<Rows> {
  if (items.length > MOST_ROWS) throw tooManyRows();
  const read = noRows(null);
  await mapInSlices(items, (item, at) => add(read, source, at + 1, item));
  return read;
}

async function readPieces(source: string, pieces: string[]): Promise<Rows> {
  const count = pieces.filter((piece) => piece.trim() !== '').length;
  if (count > MOST_ROWS || pieces.length > 2 * MOST_ROWS) throw tooManyRows();
  const read = noRows(null);
  let line = 1;
  await mapInSlices(pieces, (piece, at) => {
    const value = tryJson(piece);
    if (value !== undefined) add(read, source, line, value);
    else if (piece.trim() !== '') {
      read.unreadable.push(rejectionOf(source, line, notJson, piece));
      if (at === pieces.length - 1) read.shortcoming = cutShort(line).shortcoming;
    }
    line += piece.split('\n').length;
  });
  return read;
}

function add({ rows, unreadable }: Rows, source: string, line: number, item: unknown): void {
  if (isDeeper(item, limits.definitionDepth))
    unreadable.push(rejectionOf(source, line, tooDeep, ''));
  else if (isObject(item)) rows.push({ line, data: compose(item) });
  else unreadable.push(rejectionOf(source, line, notAnObject, JSON.stringify(item)));
}

/** An accent may be written apart from its letter, as macOS does, and must still compare equal. */
function compose<Value extends object>(value: Value): Value {
  for (const [key, inner] of Object.entries(value)) {
    if (typeof inner === 'object' && inner !== null) compose(inner);
    else if (typeof inner === 'string' && /[\u0300-\uffff]/.test(inner))
      Reflect.set(value, key, inner.normalize('NFC'));
  }
  return value;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1));
}

function tryJson(text: string): unknown {
  if (text.trim() === '') return undefined;
  try {
    return JSON.parse(withLongIdsAsText(text));
  } catch {
    return undefined;
  }
}

/** Rounded to a double, two such ids could become one. */
function withLongIdsAsText(text: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return text;
  return text.replace(stringOrNumber, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

function cutShort(line: number): SourceFault {
  const text = `Its JSON breaks off at line ${line}. See whether it was written or sent in full.`;
  return new SourceFault('cut_short', text);
}

/** `JSON.parse` does not always say where. */
function faultOf(text: string): SourceFault {
  const end = text.trimEnd().length;
  let fault = new SourceFault('unreadable', 'It is not JSON. See what the source gives.');
  const onError = (
    _: unknown,
    offset: number,
    length: number,
    line: number,
    column: number,
  ): never => {
    const advice = `It is not JSON at line ${line + 1}, column ${column + 1}. Look there for a comment, a stray comma or a missing quote.`;
    const isLast = offset + length >= end && !/^[\]}]$/.test(text.slice(offset, end));
    fault = isLast ? cutShort(line + 1) : new SourceFault('unreadable', advice);
    throw fault;
  };
  try {
    if (looksLikeJson(text)) visit(text, { onError }, { disallowComments: true });
  } catch {
    // Only the first error can be trusted, and throwing is the one way to stop at it.
  }
  return fault;
}
