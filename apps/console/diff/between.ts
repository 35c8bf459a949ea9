import type { FileChange } from '@countersign/workflows/protocol/artifact';
import { structuredPatch } from 'diff';
import { parseSection } from './rows';

/** Past this many edits in one stretch, it is shown as replaced whole. */
const MOST_EDITS = 2000;

/** What a diff tells of one file, by the number of each line in the base. Lines keep their ends. */
interface Edits {
  base: Map<number, string>;
  removed: Set<number>;
  /** What is added before that line. */
  added: Map<number, string[]>;
}

function editsIn(section: string): Edits {
  const edits: Edits = { base: new Map(), removed: new Set(), added: new Map() };
  const { rows } = parseSection(section);
  let next = 1;
  for (const [index, { kind, text, before }] of rows.entries()) {
    const line = rows[index + 1]?.kind === 'note' ? text : `${text}\n`;
    if (before !== undefined) {
      edits.base.set(before, line);
      if (kind === 'del') edits.removed.add(before);
      next = before + 1;
    } else if (kind === 'add' && !edits.added.get(next)?.push(line)) edits.added.set(next, [line]);
  }
  return edits;
}

/** The runs of base lines that either diff shows, or adds before. */
function stretchesOf(all: Edits[]): number[][] {
  const known = new Set(all.flatMap(({ base, added }) => [...base.keys(), ...added.keys()]));
  const stretches: number[][] = [];
  for (const line of [...known].sort((a, b) => a - b)) {
    if (known.has(line - 1)) stretches.at(-1)?.push(line);
    else stretches.push([line]);
  }
  return stretches;
}

function hunksOf(old: string[], now: string[], oldStart: number, newStart: number): string[] {
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const signed = (sign: string, lines: string[]): string[] =>
    lines.map((line) => sign + line.replace(/\n$/, ''));
  const hunks = structuredPatch('', '', old.join(''), now.join(''), '', '', options)?.hunks ?? [
    {
      oldStart: 1,
      oldLines: old.length,
      newStart: 1,
      newLines: now.length,
      lines: [...signed('-', old), ...signed('+', now)],
    },
  ];
  const range = (start: number, lines: number): string =>
    `${lines > 0 ? start : start - 1},${lines}`;
  return hunks.flatMap((hunk) => [
    `@@ -${range(oldStart + hunk.oldStart - 1, hunk.oldLines)} +${range(newStart + hunk.newStart - 1, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

/**
 * The hunks that lead from one version of a file to another, given each one's diff from the same
 * base. It needs no more of the base than they show, since the rest is the same in both.
 */
export function hunksBetween(earlier: string, later: string): string[] {
  const [first, second] = [editsIn(earlier), editsIn(later)];
  const linesOf = ({ added, removed }: Edits, stretch: number[]): string[] =>
    stretch.flatMap((at) => {
      const kept = removed.has(at) ? undefined : (first.base.get(at) ?? second.base.get(at));
      return [...(added.get(at) ?? []), ...(kept === undefined ? [] : [kept])];
    });
  let [oldShift, newShift] = [0, 0];
  return stretchesOf([first, second]).flatMap((stretch) => {
    const [start = 1] = stretch;
    const [old, now] = [linesOf(first, stretch), linesOf(second, stretch)];
    const hunks = hunksOf(old, now, start + oldShift, start + newShift);
    oldShift += old.length - stretch.length;
    newShift += now.length - stretch.length;
    return hunks;
  });
}

/** A file's mode in each version, where its diffs tell. */
function modeLines(earlier: string, later: string): string[] {
  const own = (section: string): string | undefined =>
    /^new (?:file )?mode (\d+)$/m.exec(section)?.[1];
  const base =
    /^(?:old mode|deleted file mode|index \S+) (\d+)$/m.exec(earlier + later)?.[1] ?? '100644';
  return [`old mode ${own(earlier) ?? base}`, `new mode ${own(later) ?? base}`];
}

/** One version's change to a file, and its part of the diff. `undefined` if it left the file alone. */
type Touch = { file: FileChange; section: string } | undefined;

/** How a file differs between two versions, as if the earlier were the base. */
export function changeBetween(
  path: string,
  earlier: Touch,
  later: Touch,
): FileChange & { section: string } {
  const inBase = (earlier ?? later)?.file.change !== 'added';
  const [was, is] = [earlier, later].map((touch) =>
    touch ? touch.file.change !== 'deleted' : inBase,
  );
  const binary = Boolean(earlier?.file.binary || later?.file.binary);
  const sections = [earlier?.section ?? '', later?.section ?? ''] as const;
  const hunks = binary ? [] : hunksBetween(...sections);
  const count = (sign: string): number => hunks.filter((line) => line.startsWith(sign)).length;
  const header = [
    'diff --git a/file b/file',
    ...modeLines(...sections),
    '--- a/file',
    '+++ b/file',
  ];
  return {
    path,
    change: was === is ? 'modified' : (is && 'added') || 'deleted',
    binary,
    additions: count('+'),
    deletions: count('-'),
    section: [...header, ...hunks, ''].join('\n'),
  };
}
