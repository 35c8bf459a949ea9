import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { withTemporaryFolder } from './folders';
import type { Git } from './git';
import type { Mirror } from './mirror';
import { splitRecords, textOf } from './raw-path';

type Trees = [before: string, after: string];

const patchOf = ['diff-tree', '-r', '--no-renames', '--patch', '--binary', '--full-index'];

/** The tree that a change makes of `onto`, by a three-way merge, or the paths where the two clash. */
export function rebaseTree(
  mirror: Mirror,
  change: Trees,
  onto: string,
): Promise<{ tree: string } | { clashes: string[] }> {
  return withTemporaryFolder(dirname(mirror.folder), async (temporary) => {
    const git = mirror.git.with({ GIT_INDEX_FILE: join(temporary, 'index') });
    await git.bytes(['read-tree', onto]);
    const input = await git.bytes([...patchOf, ...change]);
    const apply = ['apply', '--cached', '--3way', '--whitespace=nowarn'];
    if ((await git.attempt(apply, { input })).ok) return { tree: await git.text(['write-tree']) };
    const theirs = new Set(await changedPaths(git, [change[0], onto]));
    const ours = await changedPaths(git, change);
    const both = ours.filter((path) => theirs.has(path));
    return { clashes: both.length > 0 ? both : ours };
  });
}

/** The same for two patches that differ only in their line numbers. Whitespace and context count. */
export async function fingerprintOf(git: Git, change: Trees): Promise<string> {
  const patch = (await git.bytes([...patchOf, ...change])).toString('latin1');
  const lines = patch
    .split('\n')
    .filter((line) => !line.startsWith('index '))
    .map((line) => (line.startsWith('@@') ? '@@' : line));
  return `sha256:${createHash('sha256').update(lines.join('\n'), 'latin1').digest('hex')}`;
}

async function changedPaths(git: Git, trees: Trees): Promise<string[]> {
  const list = await git.bytes(['diff-tree', '-r', '--no-renames', '--name-only', '-z', ...trees]);
  return splitRecords(list).map(textOf);
}
