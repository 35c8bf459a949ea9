import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { counted } from './words';

function git(args: string[], input = ''): string {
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

/** Puts these paths back as they are at HEAD, which is the Goal's base. */
export function discard(paths: string[]): void {
  if (paths.length === 0) return;
  const inBase = new Set(git(['ls-tree', '-r', '-z', '--name-only', 'HEAD']).split('\0'));
  for (const path of paths) if (!inBase.has(path)) rmSync(path, { force: true });
  const restored = paths.filter((path) => inBase.has(path));
  if (restored.length > 0) {
    git(['checkout', 'HEAD', '--pathspec-from-file=-', '--pathspec-file-nul'], restored.join('\0'));
  }
  console.error(`Discarded earlier work in ${counted(paths.length, 'file')}`);
}
