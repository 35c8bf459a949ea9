import { CountersignError } from '../protocol/errors';
import type { LineComment, LineCommentDraft } from '../protocol/line-comment';
import { sectionsOf } from './diff-sections';
import { visibleLine } from './visible-text';

const LONGEST_QUOTE = 200;

type Place = Pick<LineComment, 'path' | 'side' | 'line'>;

export function quoteOf(line: string): string {
  const text = line.replace(/\r$/, '');
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).toWellFormed()}…` : text;
}

export function describeLine({ side, line }: Omit<Place, 'path'>): string {
  return `${side === 'before' ? 'old line' : 'line'} ${line}`;
}

/** Gives each comment the text of its line, and refuses one on a line that the diff does not show. */
export function quoteLines(diff: string, drafts: LineCommentDraft[]): LineComment[] {
  const sections = sectionsOf(diff);
  return drafts.map(({ path, side, line, text }) => {
    const section = sections.get(path);
    const name = visibleLine(path);
    if (section === undefined) throw refusal(`The diff has no file ${name}.`);
    const place = `${describeLine({ side, line })} of ${name}`;
    const found = lineIn(section, { side, line });
    if (found === null) throw refusal(`The diff does not show ${place}.`);
    if (text.trim() === '') throw refusal(`The comment on ${place} is empty.`);
    return { path, side, line, quote: quoteOf(found), text: text.trim() };
  });
}

function refusal(problem: string): CountersignError {
  const advice = 'The vote was not counted. Mend that line comment, or leave it out.';
  return new CountersignError('invalid', `${problem} ${advice}`);
}

function lineIn(section: string, { side, line }: Omit<Place, 'path'>): string | null {
  const sign = side === 'before' ? '-' : '+';
  let next: number | null = null;
  for (const text of section.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) next = Number(hunk[side === 'before' ? 1 : 2]);
    else if (text.startsWith('diff ')) next = null;
    else if (next !== null && (text[0] === ' ' || text[0] === sign)) {
      if (next === line) return text.slice(1);
      next += 1;
    }
  }
  return null;
}
