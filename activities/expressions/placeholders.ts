const placeholder = /\$\{\{(.*?)\}\}/gs;

/** Where the last one ends. From each `${{` after it, the pattern would search all the rest in vain. */
const endOfLast = (text: string): number => text.lastIndexOf('}}') + 2;

/** Each `${{ CEL }}` in a text: as it is written, and its CEL. */
export function placeholdersIn(text: string): { written: string; source: string }[] {
  const matches = [...text.slice(0, endOfLast(text)).matchAll(placeholder)];
  return matches.map(([written, source = '']) => ({ written, source }));
}

/** One pass: what is filled in is never read again. */
export function replacePlaceholders(text: string, fill: (source: string) => string): string {
  const end = endOfLast(text);
  return text.slice(0, end).replace(placeholder, (_, source) => fill(source)) + text.slice(end);
}
