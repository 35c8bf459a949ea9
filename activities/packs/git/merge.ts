import { CountersignError } from '@countersign/workflows/protocol/errors';
import { fetchRecent } from '../../workspaces/mirror';
import { fingerprintOf, rebaseTree } from '../../workspaces/rebase';
import type { PackDependencies, Writer } from '../capability';
import { readBranch, swapBranch } from './branch-ref';
import { trailerOf } from './change';
import { describeAdoption } from './describe-adoption';
import { Landed } from './landed';
import { createOntoBranch, OntoBranchInput } from './onto-branch';
import { movedError, previewOf, rebase, requireVerified, tipOf } from './rebase-change';
import { shortId } from './repository-of';
import type { Landing, Way } from './way';

const mostSwaps = 3;

export const descriptor = describeAdoption({
  id: 'git.merge',
  input: OntoBranchInput,
  output: Landed,
  preconditions: [
    'The branch exists, and is not checked out',
    'If it has moved, the change still applies to it and its checks still pass',
  ],
  destructive: false,
  profile: {
    summary:
      'Lands the change on a branch as one commit, rebased and verified again if that has moved',
    category: 'git',
    tags: ['merge', 'rebase', 'land', 'main'],
    examples: ['Merge the fix into main', 'Land this on the release branch once it is approved'],
  },
});

export function createGitMerge(dependencies: PackDependencies): Writer {
  return createOntoBranch(dependencies, {
    descriptor,
    async preflight(branch, goal) {
      await tipOf(branch);
      if (!goal.base.dirtyPatch) return;
      const message =
        'git.merge would land your uncommitted changes too. Commit them first, or adopt with git.branch.';
      throw new CountersignError('refused', message);
    },
    plan: (landing) => plan(landing, dependencies),
    act: (landing) => act(landing, dependencies),
    find,
  });
}

async function plan(landing: Landing, dependencies: PackDependencies): ReturnType<Way['plan']> {
  const { branch, change } = landing;
  const rebased = await rebase(landing);
  await requireVerified(landing, rebased, dependencies);
  const { tip, patch } = rebased;
  const approved = await fingerprintOf(change.mirror.git, [change.frozen, change.artifact.tree]);
  const differs = patch === approved ? '' : ', which changed its patch,';
  const moved =
    tip === change.frozen
      ? ''
      : `; it was rebased from ${shortId(change.frozen)}${differs} and verified again`;
  return {
    signed: { patch },
    action: 'merge the change',
    consequence: `Adds this change as one commit to ${branch.name} (${shortId(tip)}) in ${branch.repository.address}${moved}.`,
    ...(differs && { preview: await previewOf(landing, rebased, dependencies) }),
  };
}

/** People signed for a patch on a branch, so the same patch may follow the branch as it moves. */
async function act(landing: Landing, dependencies: PackDependencies): Promise<void> {
  const { branch, message, change, signed } = landing;
  for (let swaps = 1; ; swaps += 1) {
    const rebased = await rebase(landing);
    const { tip, tree } = rebased;
    if (rebased.patch !== signed.patch) {
      throw movedError(branch, tip, 'there the change is not the patch that was approved');
    }
    await requireVerified(landing, rebased, dependencies);
    const to = await change.commit(message, { tree, parent: tip });
    try {
      return await swapBranch(change.mirror, branch, { from: tip, to, base: tip });
    } catch (error) {
      const overtaken = error instanceof CountersignError && error.code === 'conflict';
      if (!overtaken || swaps === mostSwaps) throw error;
    }
  }
}

/** Anyone can write our trailer, so a commit counts only if we would have made the very same. */
async function find({ branch, message, change }: Landing): ReturnType<Way['find']> {
  const { mirror, frozen, artifact, goal } = change;
  const tip = await readBranch(branch);
  if (!tip || tip === frozen) return null;
  const log = await mirror.locked(async () => {
    await fetchRecent(mirror, branch.repository, tip);
    return mirror.git.text(['log', '--format=%H %P', '-F', `--grep=${trailerOf(goal.id)}`, tip]);
  });
  for (const [commit, before] of log.split('\n').map((line) => line.split(' '))) {
    if (!commit || !before) continue;
    const result = await rebaseTree(mirror, [frozen, artifact.tree], before);
    const ours = 'tree' in result && (await change.commit(message, { ...result, parent: before }));
    if (ours === commit) return { commit, before };
  }
  return null;
}
