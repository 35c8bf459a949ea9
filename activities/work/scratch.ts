import { mkdir, mkdtemp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Foundations } from '../service/dependencies';
import type { Home } from '../service/home';
import { removeFolder } from '../workspaces/folders';

// A folder's name starts with its worker's process id, so a dead worker's can be told apart.
const prefix = `work-${process.pid}-`;

export async function withScratch<T>(
  { home, log }: Pick<Foundations, 'home' | 'log'>,
  use: (folder: string) => Promise<T>,
  { waitsForRemoval = true } = {},
): Promise<T> {
  await mkdir(home.scratch, { recursive: true });
  const folder = await mkdtemp(join(home.scratch, prefix));
  try {
    return await use(folder);
  } finally {
    // What was made there is paid for, and must not be lost to a folder that will not go.
    const removal = removeFolder(folder).catch((err) =>
      log.warn({ err, folder }, 'could not remove a checkout'),
    );
    if (waitsForRemoval) await removal;
  }
}

/** Removes the checkouts that dead workers left behind. */
export async function sweepScratch(home: Home): Promise<void> {
  for (const name of await readdir(home.scratch).catch(() => [])) {
    const pid = Number(/^work-(\d+)-/.exec(name)?.[1]);
    if (pid && !isAlive(pid)) await removeFolder(join(home.scratch, name));
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
