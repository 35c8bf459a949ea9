import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { execa } from 'execa';
import { withLock } from '../lock';
import type { Progress } from '../progress';
import { findOnPath } from './on-path';

/** One way to get a program that this machine lacks. */
export interface Download {
  /** Its folder in the cache. */
  name: string;
  /** Such as `Temporal from conda-forge`. */
  title: string;
  install(folder: string): Promise<void>;
}

export const downloadTimeoutMs = 20 * 60_000;
const reminderMs = 10_000;
const completeMarker = '.complete';

/** Shared by all of a user's homes. Root's lies where PostgreSQL's user can enter it. */
export function cacheFolder(): string {
  const { COUNTERSIGN_CACHE, XDG_CACHE_HOME } = process.env;
  if (COUNTERSIGN_CACHE) return resolve(COUNTERSIGN_CACHE);
  if (process.getuid?.() === 0) return '/var/cache/countersign';
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'countersign');
}

/** The folder of a download that has finished, or `null`. */
export function cached({ name }: Download): string | null {
  const folder = join(cacheFolder(), name);
  return existsSync(join(folder, completeMarker)) ? folder : null;
}

/** Tries each in turn until one is in the cache. A failure is told, and is not the end. */
export async function fetchFirst(downloads: Download[], progress: Progress): Promise<void> {
  for (const download of downloads) {
    try {
      return await fetchOne(download, progress);
    } catch (error) {
      progress(`Could not fetch ${download.title}: ${messageOf(error)}`);
    }
  }
}

async function fetchOne(download: Download, progress: Progress): Promise<void> {
  const folder = join(cacheFolder(), download.name);
  progress(`Fetching ${download.title} into ${folder}. This happens once.`);
  const reminder = setInterval(() => progress(`Still fetching ${download.title}…`), reminderMs);
  try {
    await mkdir(cacheFolder(), { recursive: true });
    await withLock(folder, async () => {
      if (cached(download)) return;
      // Installed in place and marked last, since conda writes the folder's path into its files.
      await rm(folder, { recursive: true, force: true });
      await download.install(folder);
      await writeFile(join(folder, completeMarker), '');
    });
  } finally {
    clearInterval(reminder);
  }
}

/** `spec` is a conda package, with a version if it needs one. */
export function fromCondaForge(title: string, spec: string): Download {
  return {
    name: `conda-${spec.replace(/=+/, '-')}`,
    title: `${title} from conda-forge`,
    async install(folder) {
      const conda = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
      if (!conda) throw new Error('none of micromamba, mamba and conda is on the PATH.');
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      await execa(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, spec], {
        stdin: 'ignore',
        timeout: downloadTimeoutMs,
      });
    },
  };
}
