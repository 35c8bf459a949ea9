import { digestOfBytes } from '../../ledger/digest';

const gap = '\u200B';
const ownMarker = /<!-- countersign:/;

/** A line that GitHub does not show, by which what Countersign wrote is found again. */
export function markerOf(kind: string, key: string): string {
  return `<!-- countersign:${kind}:${digestOfBytes(key).slice(-32)} -->`;
}

export function hasMarker(text: string): boolean {
  return ownMarker.test(text);
}

export function withoutMarkers(text: string): string {
  return text.replace(/<!--(?=\s*\/?countersign:)/g, `<${gap}!--`);
}

/** Text that reads the same, and mentions nobody, closes nothing and loads nothing. */
export function defused(text: string): string {
  return text.replace(/[@#<]|!(?=\[)|:(?=\/\/)|\bgh(?=-\d)/gi, `$&${gap}`);
}

/** One line of anybody's words, in which GitHub acts on nothing. */
export function inline(text: string): string {
  const line = cut(text.replace(/\s+/g, ' ').replaceAll('`', "'").trim(), 300);
  return line && `\`${defused(line)}\``;
}

/** Defused as well as fenced, since a squash merge copies a description into a commit's message. */
export function agentsWords(agent: string, words: string): string {
  const text = defused(cut(words.trim(), 10_000));
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `The agent ${inline(agent)} says, unverified:\n\n${fence}text\n${text}\n${fence}`;
}

/** What a Goal's author wrote stays live. Where a template put the agent's summary in, that is set apart. */
export function withSummaryMarked(
  text: string,
  { agent, summary }: { agent: string; summary: string },
): string {
  const [head = '', ...parts] = splitAt(text, summary).map(withoutMarkers);
  return [head, ...parts.flatMap((part) => [agentsWords(agent, summary), part])]
    .map((part) => part.trim())
    .filter((part) => part !== '')
    .join('\n\n');
}

export function splitAt(text: string, summary: string): string[] {
  const words = summary.trim();
  if (words === '') return [text];
  // A summary such as "Done" may be the author's word too, and can set nothing off.
  const harmless = /^[\p{L} .]{1,20}$/u.test(words) && text.trim() !== words;
  return harmless ? [text] : text.split(words);
}

export function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}
