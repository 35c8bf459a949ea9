import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { complaintOf, isolatedGit } from '../../workspaces/git';

export interface RemoteFile {
  path: string;
  isPatch: boolean;
  bytes: Buffer;
}

const longestName = 255;
const longestPath = 1024;
// Also as macOS and Windows would read a name.
const gitFolder = /^(\.git|git~1)[. ]*(:.*)?$/i;
// A few bytes of these can stand for any amount of content.
const unbounded = /^(GIT binary patch\r?$|copy from )/m;

/** Writes a remote agent's files into the checkout. Throws `invalid` for one that may not be. */
export async function layFiles(
  checkout: string,
  files: RemoteFile[],
  env: NodeJS.ProcessEnv,
): Promise<void> {
  for (const file of files) {
    if (file.isPatch) await applyPatch(checkout, file, env);
    else await writeInside(checkout, file);
  }
}

async function writeInside(checkout: string, { path, bytes }: RemoteFile): Promise<void> {
  const names = path.replace(/^\.\//, '').split('/');
  const problem = nameProblem(path, names) ?? (await obstacleOn(checkout, names));
  if (problem) {
    throw new CountersignError(
      'invalid',
      `The file ${JSON.stringify(path.slice(0, 200))} ${problem}.`,
    );
  }
  const target = join(checkout, ...names);
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, bytes);
}

function nameProblem(path: string, names: string[]): string | null {
  if (path === '') return 'has no name. Give its path as the `filename` of its part';
  if (names.some((name) => ['', '.', '..'].includes(name)) || /[\\\p{Cc}]/u.test(path)) {
    return 'is not a plain path within the project, such as src/main.ts';
  }
  if (names.some((name) => gitFolder.test(name.replace(/\p{Cf}/gu, '')))) return 'lies in .git';
  const isLong =
    path.length > longestPath || names.some((name) => Buffer.byteLength(name) > longestName);
  return isLong ? 'has too long a name' : null;
}

/** Nothing else runs in this checkout, so what is seen here still holds at the write. */
async function obstacleOn(checkout: string, names: string[]): Promise<string | null> {
  for (let depth = 1; depth <= names.length; depth++) {
    const path = names.slice(0, depth).join('/');
    const found = await lstat(join(checkout, path)).catch(() => null);
    if (!found) return null;
    if (found.isSymbolicLink()) return `would be written through the link ${path}`;
    if (depth === names.length) return found.isFile() ? null : 'is a folder in the project';
    if (!found.isDirectory()) return `lies under ${path}, which is a file`;
  }
  return null;
}

/** Git itself refuses a path outside the folder, in .git or beyond a link. */
async function applyPatch(
  checkout: string,
  { path, bytes }: RemoteFile,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const patch = `The patch ${JSON.stringify(path.slice(0, 200))}`;
  if (unbounded.test(bytes.toString('latin1'))) {
    const message = `${patch} copies a file or changes a binary one. Send such a file whole.`;
    throw new CountersignError('invalid', message);
  }
  // As outside any repository, so that the checkout's own .git is not read.
  const git = isolatedGit(env).in(checkout).with({ GIT_DIR: '/dev/null' });
  const input = bytes.at(-1) === 0x0a ? bytes : Buffer.concat([bytes, Buffer.from('\n')]);
  const result = await git.attempt(['apply', '--whitespace=nowarn', '-'], {
    input,
    timeoutMs: 60_000,
  });
  if (!result.ok) {
    throw new CountersignError('invalid', `${patch} does not apply: ${complaintOf(result)}.`);
  }
}
