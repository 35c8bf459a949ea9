import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { z } from 'zod';

// What both agents share: the Capsule comes on standard input, and the answer is printed last.

const Request = z.object({
  capsule: z.object({
    goal: z.object({ title: z.string(), brief: z.string() }),
    changedPaths: z.array(z.string()),
  }),
});

export interface Names {
  from: string;
  to: string;
}

export interface Task extends Names {
  /** The Goal's title and brief. */
  wording: string;
  /** Earlier work that is in the checkout. */
  changedPaths: string[];
}

export type Answer = { summary: string } | { cannotProceed: string };

const name = '[`\'"]?([\\p{ID_Start}_$][\\p{ID_Continue}$]*)[`\'"]?';
const kind = '(?:\\s+(?:class|function|type|interface|enum|constant|variable|component))?';
const renaming = new RegExp(
  `\\brename(?:\\s+the)?${kind}\\s+${name}${kind}\\s+(?:to|as|into|->|→)\\s+${name}`,
  'iu',
);

export async function takeTurn(work: (task: Task) => Answer): Promise<void> {
  const { goal, changedPaths } = Request.parse(JSON.parse(await text(process.stdin))).capsule;
  const wording = `${goal.title}\n${goal.brief}`;
  const [, from, to] = renaming.exec(wording) ?? [];
  const answer =
    from && to && from !== to
      ? work({ from, to, wording, changedPaths })
      : { cannotProceed: 'I only rename. Put "Rename OldName to NewName" in the title or brief.' };
  console.log(JSON.stringify(answer));
}

export function git(args: string[], input = ''): string {
  return execFileSync('git', ['--literal-pathspecs', ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 256 * 1024 * 1024,
  });
}

/** The text of the checkout's files whose paths match, less dependencies and what is ignored. */
export function readFiles(pattern: RegExp): Map<string, string> {
  const listed = git(['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  const paths = listed
    .filter((path) => pattern.test(path) && !path.split('/').includes('node_modules'))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
  return new Map(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

export const sourceFiles = /\.(?:[cm]?[jt]s|[jt]sx)$/;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function escapeForPattern(identifier: string): string {
  return identifier.replaceAll('$', '\\$');
}
