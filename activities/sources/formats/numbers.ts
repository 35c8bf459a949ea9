import type { Source } from '@countersign/workflows/protocol/source';

export type Decimal = NonNullable<Source['decimal']>;

/** What a cell comes to with each decimal mark. `null` where it is no number. */
export type Readings = Record<Decimal, number | null>;

const forms: Record<Decimal, RegExp> = {
  point:
    /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,' ’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?|\.\d+)(?:e[+-]?\d{1,3})?$/i,
  comma: /^[+-]?(?:\d+|[1-9]\d{0,2}(?:[.' ’]\d{3})+)(?:,\d+)?(?:e[+-]?\d{1,3})?$/i,
};

/** Leading zeros, more digits than a double holds, a telephone number, an IP address. */
const code = /^(?:0\d+|\d{16,}|\+\d{8,}|(?:[12]\d\d\.){3}[12]\d\d)$/;

export function isCode(cell: string): boolean {
  return code.test(cell);
}

/** `null` if it is no number either way. */
export function readingsOf(cell: string): Readings | null {
  if (/^(?:0|[1-9]\d{0,14})$/.test(cell)) return { point: Number(cell), comma: Number(cell) };
  if (cell.length > 40 || !/^[\d+.−０-９－-]/.test(cell)) return null;
  const text = cell.normalize('NFKC').replace('−', '-');
  const point = forms.point.test(text) ? finite(text.replace(/[,' ’]/g, '')) : null;
  const comma = forms.comma.test(text)
    ? finite(text.replace(/[.' ’]/g, '').replace(',', '.'))
    : null;
  return point === null && comma === null ? null : { point, comma };
}

/** The mark that these cells prove, if they prove one and not the other. */
export function provenDecimal(cells: (Readings | null)[]): Decimal | undefined {
  const point = cells.some((cell) => cell?.comma === null);
  const comma = cells.some((cell) => cell?.point === null);
  if (point === comma) return undefined;
  return point ? 'point' : 'comma';
}

/** JSON has no -0, and a stored row must read back the same. */
function finite(text: string): number | null {
  const value = Number(text);
  return Number.isFinite(value) ? value + 0 : null;
}
