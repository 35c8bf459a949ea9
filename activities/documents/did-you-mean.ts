import { distance } from 'fastest-levenshtein';

/** `Did you mean "title"? `, or nothing if no name is close. */
export function didYouMean(word: string, names: readonly string[]): string {
  const typed = word.trim().toLowerCase().slice(0, 100);
  const [best] = names
    .map((name) => ({ name, edits: editsBetween(typed, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= (name.length > 4 ? 2 : 1))
    .sort((a, b) => a.edits - b.edits);
  return best ? `Did you mean "${best.name}"? ` : '';
}

/** Letters in the wrong order count as one slip. */
function editsBetween(typed: string, name: string): number {
  const sorted = (text: string): string => [...text].sort().join('');
  return Math.min(distance(typed, name), sorted(typed) === sorted(name) ? 1 : Infinity);
}
