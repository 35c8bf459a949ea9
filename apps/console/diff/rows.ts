import type { LineComment } from '@countersign/workflows/protocol/line-comment';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import parseDiff, { type Change } from 'parse-diff';

export interface Row {
  kind: 'hunk' | 'note' | 'normal' | 'add' | 'del';
  text: string;
  before?: number;
  after?: number;
  /** The stretch of `text` that differs from the line that it replaces, or that replaces it. */
  differs?: [start: number, end: number];
}

export interface FileDiff {
  rows: Row[];
  /** What a reader of the lines alone would miss, such as that the file is a symbolic link. */
  mode: string | null;
}

function rowOf(change: Change): Row {
  if (change.content.startsWith('\\')) return { kind: 'note', text: change.content.slice(2) };
  const text = change.content.slice(1);
  if (change.type === 'normal')
    return { kind: 'normal', text, before: change.ln1, after: change.ln2 };
  return change.type === 'add'
    ? { kind: 'add', text, after: change.ln }
    : { kind: 'del', text, before: change.ln };
}

const LONGEST_COMPARED = 1000;

function markDifference(removed: Row, added: Row): void {
  if (Math.max(removed.text.length, added.text.length) > LONGEST_COMPARED) return;
  const [old = [], now = []] = [removed, added].map((row) => row.text.match(/\w+|\W/gu) ?? []);
  const shortest = Math.min(old.length, now.length);
  let head = 0;
  while (head < shortest && old[head] === now[head]) head += 1;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const start = old.slice(0, head).join('');
  const end = old.slice(old.length - tail).join('');
  if ((start + end).trim() === '') return;
  for (const row of [removed, added]) row.differs = [start.length, row.text.length - end.length];
}

/** Pairs up the lines wherever a run of removals is followed by as many additions. */
function markDifferences(rows: Row[]): Row[] {
  const shape = rows.map((row) => row.kind[0]).join('');
  for (const { index, 1: removals = '', 2: additions } of shape.matchAll(/(d+)(a*)/g)) {
    if (removals.length !== additions?.length) continue;
    for (let at = index; at < index + removals.length; at += 1) {
      const [removed, added] = [rows[at], rows[at + removals.length]];
      if (removed && added) markDifference(removed, added);
    }
  }
  return rows;
}

function modeOf({ oldMode, newMode }: parseDiff.File): string | null {
  if (newMode === '120000') return 'symbolic link';
  if (newMode === '160000') return 'submodule';
  if (newMode === oldMode) return null;
  if (newMode === '100755') return 'made executable';
  return oldMode === '100755' && newMode ? 'no longer executable' : null;
}

export function parseSection(section: string): FileDiff {
  // The library throws at a note that follows no line, which git never writes.
  const parts = parseDiff(section.replace(/(\n@@[^\n]*)(?:\n\\[^\n]*)+/g, '$1').replace(/\n$/, ''));
  const rows = parts
    .flatMap((part) => part.chunks)
    .flatMap((chunk): Row[] => [
      { kind: 'hunk', text: chunk.content },
      ...chunk.changes.map(rowOf),
    ]);
  const last = parts.at(-1);
  return { rows: markDifferences(rows), mode: last ? modeOf(last) : null };
}

/** A Windows line ending is ordinary. Flagged on every line, it would drown the real warnings. */
export function withoutCarriageReturn(line: string): string {
  return line.replace(/\r$/, '');
}

export function addsHiddenCharacters(section: string): boolean {
  const added = (section.match(/(?<=^|\n)\+[^\n]*/g) ?? []).map(withoutCarriageReturn).join('\n');
  return visibleText(added) !== added;
}

/** Where a comment on this row belongs. */
export function placeOf({ before, after }: Row): Pick<LineComment, 'side' | 'line'> | null {
  if (after !== undefined) return { side: 'after', line: after };
  return before === undefined ? null : { side: 'before', line: before };
}
