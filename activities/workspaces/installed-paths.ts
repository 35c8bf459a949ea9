import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isCacheFolder, isDependencyFolder, isLockfile, pythonEnvironmentFile } from './ecosystems';
import { statOrNull } from './folders';
import { type RawPath, textOf } from './raw-path';

/**
 * The paths whose copies can stand in for setup, or `null` if it did more than install. Whatever
 * else it made may come from the sources, which the cache's key does not cover.
 */
export async function listInstalled(
  checkout: string,
  setupPaths: RawPath[],
): Promise<string[] | null> {
  const paths = setupPaths.map(textOf).filter((path) => !isCacheFolder(path));
  for (const path of paths) if (!(await isInstalled(checkout, path))) return null;
  return paths;
}

async function isInstalled(checkout: string, path: string): Promise<boolean> {
  const stats = await statOrNull(join(checkout, path));
  if (!stats?.isDirectory()) return stats?.isFile() === true && isLockfile(path);
  const marker = join(checkout, path, pythonEnvironmentFile);
  if (!(await statOrNull(marker))?.isFile()) return isDependencyFolder(path);
  // A Python environment names its own place. It can be reused only where the sandbox shows every
  // checkout at one path, and then that place is not the host's.
  const script = join(checkout, path, 'bin', 'activate');
  const found = await statOrNull(script);
  if (!found?.isFile() || found.size > 1024 * 1024) return false;
  return !(await readFile(script, 'utf8')).includes(checkout);
}
