import { foldName } from '../field-names';
import { type Line, splitFirstLines } from './lines';
import { readingsOf } from './numbers';

/** What parts a table's cells, and the line of its header. */
export interface Layout {
  delimiter: string;
  line: number;
}

interface Trial extends Layout {
  /** How many of its columns the Watch names. */
  named: number;
  /** The rows that are as wide as its header, less those that are not. */
  fit: number;
  width: number;
}

const SAMPLE_CHARACTERS = 256 * 1024;
const SAMPLE_LINES = 200;
const MOST_TITLE_LINES = 30;

// A decimal comma can pass for a delimiter, so the comma loses a tie.
const delimiters = ['\t', ';', '|', ','];

/** `names` are the fields that the Watch reads, folded. They tell a header from a title best. */
export function layoutOf(text: string, names: Set<string>): Layout {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const linesWith = (delimiter: string): Line[] => splitFirstLines(sample, delimiter, SAMPLE_LINES);
  const [best] = delimiters
    .flatMap((delimiter) => tryOut(delimiter, linesWith(delimiter), names) ?? [])
    .sort(
      (a, b) =>
        b.named - a.named ||
        b.fit - a.fit ||
        Number(b.width > a.width + 1) - Number(a.width > b.width + 1),
    );
  if (best && best.named > 0) return best;
  const lone = linesWith('\t').slice(0, MOST_TITLE_LINES);
  const header = lone.find((each) => namedIn(each, names) > 0);
  if (best && best.fit > 0 && !header) return best;
  return { delimiter: header ? '\t' : ',', line: (header ?? lone[0])?.line ?? 1 };
}

function tryOut(delimiter: string, lines: Line[], names: Set<string>): Trial | null {
  const wide = lines.slice(0, MOST_TITLE_LINES).filter((each) => filled(each) > 1);
  const named = Math.max(0, ...wide.map((each) => namedIn(each, names)));
  const header = fullest(
    named > 0 ? wide.filter((each) => namedIn(each, names) === named) : plausible(wide, lines),
    lines,
  );
  if (!header) return null;
  const below = lines.filter(({ line }) => line >= header.line);
  const fitting = below.filter(({ cells }) => cells.length === header.cells.length).length;
  return {
    delimiter,
    line: header.line,
    named,
    fit: 2 * fitting - below.length,
    width: filled(header),
  };
}

/** A title is narrower than the table, or is padded with empty cells. */
function plausible(wide: Line[], lines: Line[]): Line[] {
  const widths = lines.map(({ cells }) => cells.findLastIndex(Boolean) + 1).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 0;
  return wide.filter((each) => filled(each) * 2 > usual);
}

/** The first, unless it is among the details of an export, and a fuller row of labels follows a gap. */
function fullest(candidates: Line[], lines: Line[]): Line | undefined {
  const [first] = candidates;
  const followsGap = ({ line }: Line): boolean => !lines.some((each) => each.line === line - 1);
  const isBetter = (other: Line): boolean =>
    first !== undefined &&
    filled(other) > filled(first) &&
    other.cells.every((cell) => !readingsOf(cell)) &&
    (followsGap(other) || lines.at(-1)?.cells.length !== first.cells.length);
  return candidates.find(isBetter) ?? first;
}

function namedIn({ cells }: Line, names: Set<string>): number {
  return new Set(cells.map(foldName).filter((name) => names.has(name))).size;
}

function filled({ cells }: Line): number {
  return cells.filter(Boolean).length;
}
