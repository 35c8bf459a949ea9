import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { statOrNull } from './folders';
import type { Git } from './git';

// A mirror has refs for each open Goal, so nothing here looks at them all. Change them only with the
// mirror locked: a ref's lock file is then one that a killed git left.

interface Refs {
  folder: string;
  git: Git;
}

/** The id that a ref holds, if the mirror has that object too. */
export async function readRef({ folder, git }: Refs, ref: string): Promise<string | null> {
  // Only a power cut parts a ref from its object, and none has come since this process started.
  const file = join(folder, ref);
  const isFresh = ((await statOrNull(file))?.mtimeMs ?? 0) > performance.timeOrigin;
  const id = isFresh && (await readFile(file, 'utf8').catch(() => '')).trim();
  if (id) return id;
  const shown = await git.attempt(['show-ref', '--hash', '--verify', ref]);
  return shown.ok ? shown.stdout.toString().trim() : null;
}

export async function writeRef({ folder, git }: Refs, ref: string, id: string): Promise<void> {
  await rm(join(folder, `${ref}.lock`), { force: true });
  await git.bytes(['update-ref', ref, id]);
}

export async function deleteRefs({ folder, git }: Refs, prefix: string): Promise<void> {
  for (const name of await readdir(join(folder, prefix), { recursive: true }).catch(() => [])) {
    if (name.endsWith('.lock')) await rm(join(folder, prefix, name), { force: true });
  }
  const input = await git.bytes(['for-each-ref', '--format=delete %(refname)', prefix]);
  await git.bytes(['update-ref', '--stdin'], { input });
}
