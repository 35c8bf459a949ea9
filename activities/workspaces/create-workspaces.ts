import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Base } from '@countersign/workflows/protocol/goal';
import { eventsOf } from '@countersign/workflows/rules/story';
import { gitLoginFor } from '../connections/git-login';
import { type Connected, connectionsOf } from '../connections/of-goal';
import { getBlob } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import type { Secrets } from '../secrets/secrets';
import type { Home } from '../service/home';
import { writeDirtyCommit, writeEmptyCommit } from './base-commit';
import { createCheckout } from './checkout';
import { exists, fetchCommit, type Mirror, mirrorFolder, openMirror } from './mirror';
import { deleteRefs, readRef, writeRef } from './mirror-refs';
import { formatOf, readTree } from './objects';
import { textOf } from './raw-path';
import { type Repository, repositoryAt } from './repository';
import { resolveRef } from './resolve-ref';
import type { Opened, Revision, Workspaces } from './workspaces';

export interface WorkspacesDependencies {
  home: Home;
  db: Transaction;
  secrets: Pick<Secrets, 'scrub' | 'foundIn' | 'resolve' | 'remember'>;
  env: NodeJS.ProcessEnv;
}

/** What a base is made from. */
type Origin = Omit<Base, 'tree'>;

export function createWorkspaces(dependencies: WorkspacesDependencies): Workspaces {
  const { home, db, secrets, env } = dependencies;

  /** The repository, with the login of a connection that the Goal was submitted with. */
  async function reach(goalId: string, address: string, given?: Connected): Promise<Repository> {
    const [submitted] = eventsOf(await readStory(db, goalId, ['goal.submitted']), 'goal.submitted');
    const goal = given ?? submitted?.content;
    const connections = goal ? await connectionsOf(db, goal) : [];
    return repositoryAt(address, env, await gitLoginFor(secrets, connections, address));
  }

  function mirrorOf({ repository, commit }: Origin): Promise<Mirror> {
    return openMirror(home.mirrors, repository, formatOf(commit ?? ''), env);
  }

  async function buildBase(
    mirror: Mirror,
    goalId: string,
    origin: Origin,
    given?: Connected,
  ): Promise<string> {
    if (!origin.repository || !origin.commit) return writeEmptyCommit(mirror);
    await fetchCommit(mirror, await reach(goalId, origin.repository, given), origin.commit);
    if (!origin.dirtyPatch) return origin.commit;
    return writeDirtyCommit(mirror, origin.commit, await getBlob(db, origin.dirtyPatch));
  }

  function holdBase(
    mirror: Mirror,
    goalId: string,
    origin: Origin,
    given?: Connected,
  ): Promise<string> {
    return mirror.locked(async () => {
      const commit = await buildBase(mirror, goalId, origin, given);
      await writeRef(mirror, baseRef(goalId, origin), commit);
      return commit;
    });
  }

  async function open({ goalId, base, artifact }: Revision): Promise<Opened> {
    const mirror = await mirrorOf(base);
    const baseCommit =
      (await readRef(mirror, baseRef(goalId, base))) ?? (await holdBase(mirror, goalId, base));
    if (!artifact) return { mirror, baseCommit };
    const ref = treeRef(goalId, artifact.tree);
    if (!(await readRef(mirror, ref))) {
      const pack = await getBlob(db, artifact.pack);
      await mirror.locked(async () => {
        await mirror.git.bytes(['index-pack', '--stdin'], { input: pack });
        await writeRef(mirror, ref, artifact.tree);
      });
    }
    return { mirror, baseCommit };
  }

  return {
    open,
    async freeze(goalId, source, unsubmitted) {
      const origin = await readOrigin(source, (address) => reach(goalId, address, unsubmitted));
      const mirror = await mirrorOf(origin);
      const commit = await holdBase(mirror, goalId, origin, unsubmitted);
      return { ...origin, tree: await mirror.git.text(['rev-parse', `${commit}^{tree}`]) };
    },
    checkout: (revision, folder) => createCheckout({ ...dependencies, open }, revision, folder),
    async listFiles(revision) {
      const { mirror } = await open(revision);
      const tree = await readTree(mirror.git, (revision.artifact ?? revision.base).tree);
      return [...tree].map(([path, { id }]) => ({ path: textOf(path), id }));
    },
    async release(goalId, base) {
      if (!(await exists(mirrorFolder(home.mirrors, base.repository, formatOf(base.tree))))) return;
      const mirror = await mirrorOf(base);
      await mirror.locked(async () => {
        await deleteRefs(mirror, refsOf(goalId));
        await mirror.git.attempt(['-c', 'gc.cruftPacks=true', 'gc', '--auto', '--quiet']);
      });
    },
  };
}

function refsOf(goalId: string): string {
  return `refs/goals/${goalId}/`;
}

/** While this ref holds a tree, a revision with that tree needs no pack. */
export function treeRef(goalId: string, tree: string): string {
  return `${refsOf(goalId)}tree-${tree}`;
}

/** Names the commit, since a freeze that is tried twice may read two different ones. */
function baseRef(goalId: string, origin: Origin): string {
  return `${refsOf(goalId)}base-${origin.commit ?? 'empty'}`;
}

async function readOrigin(
  { git, ref, dirty }: Parameters<Workspaces['freeze']>[1],
  reach: (address: string) => Promise<Repository>,
): Promise<Origin> {
  if (!git) {
    if (!ref && !dirty) return { repository: null, ref: null, commit: null, dirtyPatch: null };
    throw new CountersignError(
      'invalid',
      `${ref ? 'workspace.ref' : '--dirty'} needs a repository. Name one in workspace.git.`,
    );
  }
  const resolved = await resolveRef(await reach(git), ref);
  if (!dirty) return { repository: git, ...resolved, dirtyPatch: null };
  const moved = dirty.commit !== resolved.commit;
  if (moved && ref) {
    throw new CountersignError(
      'refused',
      `The uncommitted changes were made on ${dirty.commit.slice(0, 12)}, but "${ref}" is at ` +
        `${resolved.commit.slice(0, 12)}. Check out "${ref}", or leave out workspace.ref or --dirty.`,
    );
  }
  const { commit, patch } = dirty;
  return { repository: git, ref: moved ? null : resolved.ref, commit, dirtyPatch: patch };
}
