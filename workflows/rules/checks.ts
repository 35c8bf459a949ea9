import type { Verification } from '../protocol/evidence';
import type { Check } from '../protocol/goal';
import { listed } from './wording';

export function checkName(check: Check): string {
  return check.name ?? check.run;
}

const shellWords = new Set(
  `alias break case cd command continue echo eval exec exit export false for if kill printf pwd read
  return set shift source test time trap true type ulimit umask unset until wait while`.split(
    /\s+/,
  ),
);

/**
 * The program that a shell command needs on the PATH; `null` where that cannot be told beforehand,
 * as with a script of the repository, which setup or the agent may yet write.
 */
export function programOf(command: string): string | null {
  const program = /^\s*([A-Za-z][\w.+-]*)(?:\s|;|$)/.exec(command)?.[1];
  return program && !shellWords.has(program) ? program : null;
}

/** The start and, mostly, the end of long text, which is where a failure shows. */
export function excerpt(text: string, longest: number): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with ESC
  const plain = text.replace(/\u001b\[[0-9;]*[A-Za-z]/g, '').trim();
  if (plain.length <= longest) return plain;
  const start = plain.slice(0, Math.floor(longest / 4));
  const end = plain.slice(start.length - longest);
  return `${start}\n[… ${plain.length - longest} characters cut …]\n${end}`.toWellFormed();
}

const failureSign = /^\s*(?:not ok|FAIL|✖|✗|×|●|--- FAIL|E {3}|\d+\) )|\bAssertionError\b/m;

/** Like `excerpt`, but it skips ahead to the first failure when a test runner marks one. */
export function diagnosticOf(output: string, longest: number): string {
  const first = output.length > longest ? output.search(failureSign) : -1;
  if (first <= 0) return excerpt(output, longest);
  const rest = output.slice(first);
  const half = Math.floor(longest / 2);
  return `[…]\n${excerpt(rest.slice(0, half), half)}\n${excerpt(rest.slice(half), half)}`
    .trim()
    .toWellFormed();
}

/** A clause that says what failed, such as `the check "tests" fails`; `null` if nothing did. */
export function failureOf({ passed, failures }: Verification): string | null {
  if (passed) return null;
  const [first] = failures;
  if (first?.kind === 'scope') return first.diagnostic;
  if (first?.kind === 'setup') return 'setup fails';
  const names = listed(failures.map(({ name }) => `"${name}"`));
  return failures.length === 1 ? `the check ${names} fails` : `the checks ${names} fail`;
}
