import { RE2JS } from '@bufbuild/re2';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';

/** RE2 takes linear time, so no output can hang it. `^` and `$` match at each line. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  try {
    return new RE2JS(`(?m)${pattern}`);
  } catch (error) {
    throw new CountersignError(
      'invalid',
      `"${pattern}" is not an RE2 regular expression (${messageOf(error)}). ` +
        'Put a backslash before any bracket that is meant literally. RE2 has no look-around.',
    );
  }
}
