import type { Source } from '@countersign/workflows/protocol/source';
import { type Flaw, quoted } from '../fault';
import { foldName, namesIn } from '../field-names';
import { mapInSlices } from '../in-slices';
import { type Decimal, isCode, provenDecimal, type Readings, readingsOf } from './numbers';

/** `undefined` is missing. */
export type Cell = string | number | boolean | undefined | Flaw;

interface Column {
  name: string;
  texts: string[];
  /** `null` unless it is a column of numbers. */
  numbers: (Readings | null)[] | null;
}

const missing = /^(?:#?n\/?a|nan|null|none|[-–—])$/i;

// As spreadsheets write them in their own languages.
const truths = new Map([
  ...['true', 'wahr', 'vrai', 'verdadero', 'verdadeiro', 'vero', 'waar'].map(
    (word) => [word, true] as const,
  ),
  ...['false', 'falsch', 'faux', 'falso', 'onwaar'].map((word) => [word, false] as const),
]);

/** Whether a column names things, so that 1.10 is not 1.1, and 2026.1.15 is no date. */
export function isIdColumn(source: Source, name: string): boolean {
  const ofObject = namesIn([source.record?.object]).map(foldName);
  return ofObject.includes(name) || /(?:^|[ _-])(?:id|version)$/.test(name);
}

/** The cells of each column, as numbers, booleans or text. */
export async function typeColumns(
  source: Source,
  names: string[],
  rows: string[][],
  delimiter: string,
): Promise<Cell[][]> {
  const columns = await mapInSlices(names, (name, at): Column => {
    const texts = rows.map((cells) => cells[at] ?? '');
    return { name, texts, numbers: numbersOf(texts, isIdColumn(source, name)) };
  });
  const ofTable = provenDecimal(columns.flatMap(({ numbers }) => numbers ?? []));
  return mapInSlices(columns, ({ name, texts, numbers }) => {
    if (!numbers) return booleansOrTexts(texts);
    const decimal = source.decimal ?? provenDecimal(numbers) ?? ofTable;
    return texts.map((text, at) => {
      const readings = numbers[at];
      if (!readings) return isBlank(text) ? undefined : text;
      const { point, comma } = readings;
      if (point === null || comma === null || point === comma) return point ?? comma ?? text;
      const mark = decimal ?? customaryDecimal(text, delimiter);
      return mark ? (readings[mark] ?? text) : ambiguous(name, text, readings);
    });
  });
}

/** One stray word does not make text of a whole column. The rule that reads that cell fails on it. */
function numbersOf(texts: string[], isId: boolean): Column['numbers'] {
  if (texts.some(isCode)) return null;
  if (isId && !texts.every((text) => text === '' || isPlain(text))) return null;
  const numbers = texts.map(readingsOf);
  return isMost(texts, numbers.filter(Boolean).length) ? numbers : null;
}

function isPlain(text: string): boolean {
  return /^-?\d+(?:[.,](?:0|\d*[1-9]))?$/.test(text);
}

function booleansOrTexts(texts: string[]): Cell[] {
  const values = texts.map((text) =>
    text.length > 10 ? undefined : truths.get(text.toLowerCase()),
  );
  if (!isMost(texts, values.filter((value) => value !== undefined).length)) {
    return texts.map((text) => text || undefined);
  }
  return texts.map((text, at) => values[at] ?? (isBlank(text) ? undefined : text));
}

function isMost(texts: string[], count: number): boolean {
  return count > 0 && count * 2 >= texts.filter((text) => !isBlank(text)).length;
}

function isBlank(text: string): boolean {
  return text === '' || missing.test(text);
}

/** Semicolons part the cells where the comma is the decimal mark, and commas where it is not. */
function customaryDecimal(text: string, delimiter: string): Decimal | undefined {
  if (delimiter === ';') return text.includes(',') ? 'comma' : undefined;
  return delimiter === ',' || text.includes('.') ? 'point' : undefined;
}

function ambiguous(name: string, text: string, { point, comma }: Readings): Flaw {
  return {
    code: 'ambiguous_number',
    text: `In the column ${quoted(name)}, ${quoted(text)} may be ${point} or ${comma}. Set \`decimal: point\` or \`decimal: comma\` on the source.`,
  };
}
