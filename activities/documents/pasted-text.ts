import type { Problem } from './problem';

const traces = [
  { pattern: /^```/, message: 'This is a Markdown fence. Remove the lines that start with ```' },
  {
    pattern: /^[ -]*(?:[\w"-]+: *)?[\u00A0\u2007\u202F]/,
    message: 'This line has a no-break space, as text from a web page may. Type a plain space',
  },
  {
    pattern: /(?:\$\{\{[^}]*|\b(?:where|when|value):.*)[\u00A0\u2007\u202F]/,
    message:
      'This expression has a no-break space, as text from a web page may. Type a plain space',
  },
  {
    pattern: /^\s*\/[/*]/,
    message: 'Comments start with #, here in JSON too. Change or remove this',
  },
  { pattern: /^\s*[“”]/, message: 'These are typographic quotes. Type plain ones: "' },
  {
    pattern: /\{[^}"']*: *\d+,\d+ *[,}]/,
    message: 'Inside { }, a comma ends the value. Write the number with a point, as 0.5',
  },
];

/** What copying leaves behind is hard to see, and explains a parser's puzzling complaints. */
export function tracesOfPasting(file: string, text: string): Problem[] {
  const lines = text.split('\n');
  return traces.flatMap(({ pattern, message }) => {
    const index = lines.findIndex((line) => pattern.test(line.slice(0, 200)));
    return index === -1 ? [] : [{ file, line: index + 1, message }];
  });
}
