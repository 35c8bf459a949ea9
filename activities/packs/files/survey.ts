import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statOrNull } from '../../workspaces/folders';
import { foldersAbove } from '../../workspaces/raw-path';
import type { Change, Content } from './changes';
import { withCrlf } from './line-endings';

/** A folder of the user's, and what is to change in it. */
export interface Target {
  root: string;
  changes: Change[];
  /** `exact`: bytes as they are. Otherwise a CRLF file stays CRLF, and this is for new files. */
  lineEndings: 'exact' | 'lf' | 'crlf';
}

/** Where one change stands. `foreign`: what is there is neither its start nor its end. */
export interface Finding {
  change: Change;
  state: 'pending' | 'done' | 'foreign';
  /** The permissions of the file that is there. */
  permissions?: number;
  /** Whether that file has CRLF where the tree has LF. */
  crlf?: boolean;
}

/** Where a file is written before it takes its name. Fixed, so that a crash leaves no litter. */
export function draftOf(path: string): string {
  const name = createHash('sha256').update(path).digest('hex').slice(0, 16);
  return join(dirname(path), `.countersign-${name}`);
}

export async function survey(target: Target): Promise<Finding[]> {
  const ours = new Set(target.changes.flatMap(({ path }) => [path, draftOf(path)]));
  const findings: Finding[] = [];
  for (const change of target.changes) {
    const found = await lookAt(target.root, change.path, ours);
    if (found === 'blocked') findings.push({ change, state: 'foreign' });
    else if (found === 'nothing') findings.push({ change, state: stateOfAbsent(change) });
    else findings.push(await compare(target, change, found));
  }
  return findings;
}

function stateOfAbsent({ from, to }: Change): Finding['state'] {
  if (!to) return 'done';
  return from ? 'foreign' : 'pending';
}

/** A file or folder in the way counts as nothing if it is one that these changes deal with. */
async function lookAt(
  root: string,
  path: string,
  ours: ReadonlySet<string>,
): Promise<Stats | 'nothing' | 'blocked'> {
  for (const folder of foldersAbove(path)) {
    const stats = await statOrNull(join(root, folder));
    if (!stats) return 'nothing';
    if (!stats.isDirectory()) return ours.has(folder) ? 'nothing' : 'blocked';
  }
  const stats = await statOrNull(join(root, path));
  if (!stats) return 'nothing';
  if (stats.isDirectory()) return (await holdsOnly(root, path, ours)) ? 'nothing' : 'blocked';
  return stats.isFile() || stats.isSymbolicLink() ? stats : 'blocked';
}

async function holdsOnly(
  root: string,
  folder: string,
  ours: ReadonlySet<string>,
): Promise<boolean> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (!(entry.isDirectory() ? await holdsOnly(root, path, ours) : ours.has(path))) return false;
  }
  return true;
}

async function compare(target: Target, change: Change, stats: Stats): Promise<Finding> {
  const { from, to } = change;
  const place = join(target.root, change.path);
  const link = stats.isSymbolicLink();
  const longestBytes = 2 * Math.max(from?.bytes.length ?? 0, to?.bytes.length ?? 0);
  if (stats.size > longestBytes) return { change, state: 'foreign' };
  const bytes = await (link ? readlink(place, 'buffer') : readFile(place));
  // Some file systems mark every file executable, so the bit counts only where it is the change.
  const bitCounts = from && to && from.kind !== to.kind && from.bytes.equals(to.bytes);

  function matches(content: Content | null, crlf: boolean): boolean {
    if (!content || link !== (content.kind === 'symlink')) return false;
    const executable = (stats.mode & 0o100) !== 0;
    if (bitCounts && !link && executable !== (content.kind === 'executable')) return false;
    return bytes.equals(crlf ? withCrlf(content.bytes) : content.bytes);
  }

  const permissions = link ? undefined : stats.mode & 0o777;
  for (const crlf of link || target.lineEndings === 'exact' ? [false] : [false, true]) {
    if (matches(to, crlf)) return { change, state: 'done' };
    if (matches(from, crlf)) return { change, state: 'pending', permissions, crlf };
  }
  return { change, state: 'foreign' };
}

export function pathsIn(findings: Finding[], state: Finding['state']): string[] {
  return findings.filter((found) => found.state === state).map(({ change }) => change.path);
}

/** `a, b, c and 4 more`. */
export function listPaths(paths: string[]): string {
  const first = paths.slice(0, 3).join(', ');
  return paths.length > 3 ? `${first} and ${paths.length - 3} more` : first;
}
