const HEADER = 'diff --git ';

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Git quotes an unusual path as C does, with octal escapes for the bytes of its UTF-8. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const encoder = new TextEncoder();
  const bytes = [...name.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|([^\\]+)/gs)].flatMap(
    ([, octal, letter, plain]) => {
      if (octal) return [Number.parseInt(octal, 8)];
      return (letter && escapes[letter]) || [...encoder.encode(letter ?? plain)];
    },
  );
  return new TextDecoder().decode(Uint8Array.from(bytes));
}

/**
 * A diff's text by path. The agent chooses the paths, and a parser that guesses where a name ends
 * could be led to show one file's lines under another's name. Our diffs have no renames, so a header
 * holds the same name twice and splits exactly in half.
 */
export function sectionsOf(diff: string): Map<string, string> {
  const sections = new Map<string, string>();
  // Every line of content has a prefix, so only a true header starts a line in this way.
  for (const part of `\n${diff}`.split(`\n${HEADER}`).slice(1)) {
    const [names = ''] = part.split('\n', 1);
    const path = unquote(names.slice(0, (names.length - 1) / 2)).slice('a/'.length);
    const text = `${HEADER}${part.replace(/\n$/, '')}\n`;
    // A file that becomes a symbolic link comes as two parts, a deletion and an addition.
    sections.set(path, (sections.get(path) ?? '') + text);
  }
  return sections;
}
