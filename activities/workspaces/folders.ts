import type { Stats } from 'node:fs';
import { lstat, mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { runProgram } from './runner';

export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

/** What lies at `path` itself, never what a symlink there points at. */
export async function statOrNull(path: string | Buffer): Promise<Stats | null> {
  try {
    return await lstat(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}

/** Also removes read-only folders, such as Go's module cache, and ones nested past PATH_MAX. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = ['-rf', '--', folder];
  const limits = { input: '', timeoutMs: 3_600_000, maxOutputBytes: 1_000_000 };
  const env = { PATH: process.env.PATH };
  if ((await runProgram({ program: 'rm', args: remove, env, ...limits })).exitCode === 0) return;
  // chmod -R follows no symlink that it meets on the way.
  await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
  await execa('rm', remove);
}

export async function withTemporaryFolder<T>(
  parent: string,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(parent, 'temporary-'));
  try {
    return await use(folder);
  } finally {
    await removeFolder(folder);
  }
}
