import type { FileChange } from '@countersign/workflows/protocol/artifact';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, indent, lines, table } from './layout';

const shownAtGate = { lines: 200, characters: 20_000, files: 40 };

/** A unified diff, coloured, with every hidden character spelled out. */
export function renderDiff(diff: string, colors: Colors): string {
  let inHunk = false;
  const paint = (line: string): string => {
    if (line.startsWith('diff --git ')) {
      inHunk = false;
      return colors.bold(line);
    }
    if (line.startsWith('@@')) {
      inHunk = true;
      return colors.cyan(line);
    }
    if (!inHunk) return colors.dim(line);
    if (line.startsWith('+')) return colors.green(line);
    return line.startsWith('-') ? colors.red(line) : line;
  };
  return visibleText(withoutUniformCr(diff).replace(/\n$/, '')).split('\n').map(paint).join('\n');
}

/** A file whose lines all end in CRLF is shown plain. Where endings differ, each CR is spelled out. */
function withoutUniformCr(diff: string): string {
  const plain = (hunk: string): string =>
    /\n[ +-][^\n]*(?<!\r)\n(?!\\)/.test(hunk) ? hunk : hunk.replaceAll('\r\n', '\n');
  return diff
    .split(/(?<=\n)(?=@@ |diff --git )/)
    .map((part) => (part.startsWith('@@ ') ? plain(part) : part))
    .join('');
}

/** As many whole lines as suit a terminal, and how many are left. */
export function startOfDiff(diff: string): { start: string; linesLeft: number } {
  const all = diff.replace(/\n$/, '').split('\n');
  let characters = 0;
  const shown = all.slice(0, shownAtGate.lines).filter((line) => {
    characters += line.length;
    return characters <= shownAtGate.characters;
  });
  return { start: shown.join('\n'), linesLeft: all.length - shown.length };
}

export function describeFiles(files: FileChange[]): string {
  const additions = files.reduce((sum, file) => sum + file.additions, 0);
  const deletions = files.reduce((sum, file) => sum + file.deletions, 0);
  return `${plural(files.length, 'file')}, +${additions} -${deletions}`;
}

export function renderFiles(files: FileChange[], colors: Colors): string {
  const rows = files
    .slice(0, shownAtGate.files)
    .map((file) => [
      colors.dim(file.change),
      file.binary
        ? 'binary'
        : `${colors.green(`+${file.additions}`)} ${colors.red(`-${file.deletions}`)}`,
      exact(file.path),
    ]);
  const left = files.length - rows.length;
  return indent(lines(table(rows), left > 0 && `… and ${plural(left, 'more file')}`));
}
