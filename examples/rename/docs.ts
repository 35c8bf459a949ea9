import { writeFileSync } from 'node:fs';
import { readFiles } from './checkout';
import type { Task } from './turn';
import { some, wordPattern } from './words';

/** The Markdown files that speak of the name. A change log tells of the past, and is left out. */
export function docsNaming(name: string): Map<string, string> {
  return new Map(
    [...readFiles(/\.mdx?$/)].filter(
      ([path, text]) => !/changelog|history/i.test(path) && wordPattern(name).test(text),
    ),
  );
}

/** Renames in the docs that other members of the team cited, and says so. */
export function followHandoffs({ from, to, handoffs }: Task): string | null {
  const cited = handoffs.flatMap(({ citations }) => citations);
  const docs = [...docsNaming(from)].filter(([path]) => cited.includes(path));
  for (const [path, text] of docs) {
    writeFileSync(
      path,
      text.replace(wordPattern(from), () => to),
    );
  }
  if (docs.length === 0) return null;
  return `Also renamed it in ${some(docs.map(([path]) => path))}, which the Handoff cited.`;
}
