import { RE2JS } from '@bufbuild/re2';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';

/** Compiling, unlike matching, can take time by the square of the length. */
const longestPattern = 10_000;

/** RE2 takes linear time, so no output can hang it. `^` and `$` match at each line. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  return compileRe2(pattern, '(?m)');
}

export function compileRe2(pattern: string, flags = ''): { test(text: string): boolean } {
  if (pattern.length > longestPattern) {
    const message = `A regular expression is over the limit of ${longestPattern} characters. Split it into several.`;
    throw new CountersignError('invalid', message);
  }
  try {
    return new RE2JS(flags + pattern);
  } catch (error) {
    throw new CountersignError(
      'invalid',
      `"${pattern}" is not an RE2 regular expression (${messageOf(error)}). ` +
        'Put a backslash before any bracket that is meant literally. RE2 has no look-around.',
    );
  }
}
