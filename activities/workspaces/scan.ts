import { createHash } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  constants,
  createReadStream,
  type Dirent,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
} from 'node:fs';
import { chmod, lstat, readdir } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { isCacheFolder, isDependencyFolder, pythonEnvironmentFile } from './ecosystems';
import { codeOf, statOrNull } from './folders';
import { modes, type ObjectFormat, type Tree } from './objects';
import { foldersAbove, onDisk, type RawPath } from './raw-path';
import { quoted, Refusal } from './refusal';

// Reads a checkout with no help from git, following no symlink and opening only regular files.

/** A checkout's folder, and the tree that was laid in it. */
export interface Site {
  folder: string;
  start: Tree;
  /** The paths of that tree and of the base's, which earlier work may have deleted. */
  tracked: ReadonlySet<RawPath>;
  format: ObjectFormat;
}

export interface Scan {
  /** Regular files and symlinks. FIFOs, sockets and devices are nothing that git can hold. */
  files: Set<RawPath>;
  /** Each `.git` below the top. */
  repositories: RawPath[];
  /** Untracked folders of dependencies and caches, which were not entered. */
  skipped: RawPath[];
}

export interface DiskFile {
  path: RawPath;
  mode: string;
  sizeBytes: number;
}

const maxEntries = 2_000_000;
const maxPathBytes = 900;
const streamedFromBytes = 1024 * 1024;
const filesBetweenPauses = 64;

export async function scan({ folder, start, tracked }: Site): Promise<Scan> {
  if (!(await statOrNull(folder))?.isDirectory()) {
    throw new Refusal('The checkout itself was removed or replaced. Work inside it.');
  }
  const trackedFolders = new Set(['', ...[...tracked].flatMap(foldersAbove)]);
  const found: Scan = { files: new Set(), repositories: [], skipped: [] };
  const pending: RawPath[] = [''];
  let entryCount = 0;
  for (const parent of pending) {
    const entries = await readFolder(folder, parent);
    entryCount += entries.length;
    if (entryCount > maxEntries) {
      throw new Refusal(`The checkout holds over ${maxEntries} files. Remove the generated ones.`);
    }
    if (!trackedFolders.has(parent) && entries.some(({ name }) => name === pythonEnvironmentFile)) {
      found.skipped.push(parent);
      continue;
    }
    for (const entry of entries) {
      const path = parent ? `${parent}/${entry.name}` : entry.name;
      if (path === '.git' || start.get(path)?.mode === modes.submodule) continue;
      const known = tracked.has(path) || trackedFolders.has(path);
      if (!known && path.length > maxPathBytes) {
        throw new Refusal(`A path in ${quoted(parent)} is over ${maxPathBytes} bytes. Shorten it.`);
      }
      const generated = !entry.isFile() && (isDependencyFolder(path) || isCacheFolder(path));
      if (entry.name === '.git') found.repositories.push(path);
      else if (generated && !known) found.skipped.push(path);
      else if (entry.isDirectory()) pending.push(path);
      else if (entry.isFile() || entry.isSymbolicLink()) found.files.add(path);
    }
  }
  return found;
}

async function readFolder(folder: string, path: RawPath): Promise<Dirent[]> {
  const place = onDisk(folder, path);
  const { mode } = await lstat(place);
  if ((mode & 0o500) !== 0o500) await chmod(place, mode | 0o500);
  return readdir(place, { withFileTypes: true, encoding: 'latin1' });
}

export function describeFile(folder: string, path: RawPath): DiskFile {
  const stats = lstatSync(onDisk(folder, path));
  const regular = stats.mode & 0o100 ? modes.executable : modes.file;
  return { path, mode: stats.isSymbolicLink() ? modes.symlink : regular, sizeBytes: stats.size };
}

export function readContent(folder: string, file: DiskFile): Buffer {
  const place = onDisk(folder, file.path);
  if (file.mode === modes.symlink) return readlinkSync(place, 'buffer');
  const descriptor = openFile(place);
  try {
    return readFileSync(/* turbopackIgnore: true */ descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function blobId(format: ObjectFormat, content: Buffer): string {
  return createHash(format).update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** The id that git would give the file. Sizes and times are the agent's to forge, so it is read. */
export async function hashFile({ folder, format }: Site, file: DiskFile): Promise<string> {
  if (file.sizeBytes < streamedFromBytes) return blobId(format, readContent(folder, file));
  const hash = createHash(format).update(`blob ${file.sizeBytes}\0`);
  const place = onDisk(folder, file.path);
  for await (const chunk of createReadStream(place, { fd: openFile(place) })) hash.update(chunk);
  return hash.digest('hex');
}

function openFile(place: Buffer): number {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  try {
    return openSync(place, flags);
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
    chmodSync(place, lstatSync(place).mode | 0o400);
    return openSync(place, flags);
  }
}

/**
 * Small files are read synchronously, which is many times quicker than through Node's thread pool.
 * The pauses let the worker's heartbeats and other Goals through.
 */
export async function forEachFile<T>(
  items: T[],
  work: (item: T) => Promise<void> | void,
): Promise<void> {
  for (const [index, item] of items.entries()) {
    await work(item);
    if (index % filesBetweenPauses === 0) await setImmediate();
  }
}
