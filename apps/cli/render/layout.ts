import { stripVTControlCharacters } from 'node:util';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { formatDuration, plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';

/** A line, or a reason to leave it out. */
export type Part = string | false | null | undefined;

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function indent(text: string, by = '  '): string {
  return text.replace(/^(?=.)/gm, by);
}

/** Untrusted text on one line, whole and unchanged: what is signed for must not be tidied or cut. */
export function exact(text: string): string {
  return visibleText(text).replaceAll('\n', '<U+000A>');
}

/** Untrusted prose, with a bar before each line so that it cannot pass for our own words. */
export function quote(text: string, colors: Colors, mostLines = 30): string {
  const all = barred(text.trim().replaceAll('\r\n', '\n').replaceAll('\t', '  '), colors);
  const left = all.length - mostLines;
  return lines(
    ...all.slice(0, mostLines),
    left > 0 && colors.dim(`  … and ${plural(left, 'more line')}`),
  );
}

/** Our own heading, with untrusted prose below it. */
export function remark(title: string, texts: string[], colors: Colors): string {
  const said = texts.filter((text) => text.trim() !== '').map((text) => quote(text, colors, 12));
  return lines(`  ${title}`, indent(lines(...said)));
}

/** As `quote`, for text that is signed for, so it is whole and keeps its spacing. */
export function verbatim(text: string, colors: Colors): string {
  return barred(text.replace(/\n$/, ''), colors).join('\n');
}

function barred(text: string, colors: Colors): string[] {
  const width = Math.max(20, (process.stdout.columns || process.stderr.columns || 1000) - 10);
  // Wrapped here, since a line that the terminal wrapped would go on without its bar.
  const wrap = new RegExp(`.{1,${width}}(?: |$)|.{${width}}|^$`, 'gmu');
  return (visibleText(text).match(wrap) ?? []).map((line) =>
    `  ${colors.dim('│')} ${line}`.trimEnd(),
  );
}

/** Columns that line up, whatever colours the cells hold. */
export function table(rows: string[][]): string {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    });
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Labelled values; those with no value are left out. */
export function facts(entries: Record<string, Part>, colors: Colors): string {
  return table(
    Object.entries(entries).flatMap(([label, value]) =>
      value ? [[colors.dim(label), value]] : [],
    ),
  );
}

export function section(title: string, body: Part, colors: Colors): Part {
  return body && `${colors.bold(title)}\n${body}`;
}

/** `3m ago`, or `in 13d`. */
export function fromNow(timestamp: string, nowMs = Date.now()): string {
  const aheadMs = Date.parse(timestamp) - nowMs;
  if (Math.abs(aheadMs) < 10_000) return 'just now';
  // A little is added, so that 13d 23h 59m reads as 14d.
  const [amount] = formatDuration(Math.abs(aheadMs) * 1.001).split(' ');
  return aheadMs > 0 ? `in ${amount}` : `${amount} ago`;
}
