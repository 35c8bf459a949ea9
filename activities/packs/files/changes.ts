import { CountersignError } from '@countersign/workflows/protocol/errors';
import { differingPaths, modes, readContents, readTree, type Tree } from '../../workspaces/objects';
import { type RawPath, textOf } from '../../workspaces/raw-path';
import type { PackDependencies, Subject } from '../capability';

/** A file's content, or a symlink's target. */
export interface Content {
  kind: 'file' | 'executable' | 'symlink';
  bytes: Buffer;
}

/** What one path must go from and to. `null`: nothing is there. */
export interface Change {
  path: string;
  from: Content | null;
  to: Content | null;
}

/** From the base to the Artifact, read from its tree and not from its list of files. */
export async function readChanges(
  { goal, artifact }: Subject,
  { workspaces }: Pick<PackDependencies, 'workspaces'>,
): Promise<Change[]> {
  if (!artifact) {
    const message = "Only verified work can be written out. Name this under the Goal's `adopt`.";
    throw new CountersignError('refused', message);
  }
  const { mirror } = await workspaces.open({ goalId: goal.id, base: goal.base, artifact });
  const before = await readTree(mirror.git, goal.base.tree);
  const after = await readTree(mirror.git, artifact.tree);
  const paths = differingPaths(before, after);
  const ids = paths.flatMap((path) => [before, after].flatMap((tree) => tree.get(path)?.id ?? []));
  const contents = await readContents(mirror.git, ids);

  function contentIn(tree: Tree, path: RawPath): Content | null {
    const entry = tree.get(path);
    const bytes = entry && contents.get(entry.id);
    if (!bytes) return null;
    if (entry.mode === modes.symlink) return { kind: 'symlink', bytes };
    return { kind: entry.mode === modes.executable ? 'executable' : 'file', bytes };
  }

  return paths.map((path) => ({
    path: textOf(path),
    from: contentIn(before, path),
    to: contentIn(after, path),
  }));
}

export function reversed(changes: Change[]): Change[] {
  return changes.map(({ path, from, to }) => ({ path, from: to, to: from }));
}
