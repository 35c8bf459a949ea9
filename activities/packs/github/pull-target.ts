import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { fetchRecent, type Mirror } from '../../workspaces/mirror';
import { author } from '../../workspaces/objects';
import { enterRepository } from '../../workspaces/repository';
import { defaultBranchOf } from '../../workspaces/resolve-ref';
import type { PackDependencies } from '../capability';
import { type Branch, checkFree, checkName, holdsCommit, readBranch } from '../git/branch-ref';
import { reachRepository, shortId } from '../git/repository-of';
import { locate, type Place } from './locate';
import { findPull, type Pull } from './pulls';

export interface Head {
  place: Place;
  branch: Branch;
}

/** Where a pull request would go, as things stand. */
export interface PullTarget extends Head {
  base: string;
  /** The branch's commit, if it exists, and its open pull request. */
  tip: string | null;
  open: Pull | null;
}

const capability = 'github.pullRequest';

/** The branch goes to the Goal's repository, unless that is someone's own clone. */
export async function headOf(
  dependencies: PackDependencies,
  goal: Goal,
  given: { repository?: string; branch?: string },
): Promise<Head> {
  const own = await reachRepository(capability, goal, dependencies);
  const place = await locate(dependencies, goal, given.repository);
  const isClone = own.path && (await enterRepository(own.transport, own.path)).hasWorkingTree;
  const repository = isClone
    ? await reachRepository(capability, goal, dependencies, `${place.url}.git`)
    : own;
  return { place, branch: { repository, name: given.branch ?? `countersign/${goal.id}` } };
}

/** Refuses a target at which a pull request would publish or replace more than its own change. */
export async function targetOf(
  dependencies: PackDependencies,
  goal: Goal,
  given: { repository?: string; branch?: string; base?: string },
): Promise<PullTarget> {
  const { place, branch } = await headOf(dependencies, goal, given);
  await checkName(branch);
  const onBase = (pull: Pull): boolean => !given.base || pull.base.ref === given.base;
  const open = await findPull(place, { branch: branch.name, state: 'open' }, onBase);
  const base = await baseOf(branch, goal, given.base ?? open?.base.ref);
  const tip = await readBranch(branch);
  const { mirror } = await dependencies.workspaces.open({
    goalId: goal.id,
    base: goal.base,
    artifact: null,
  });
  const target = { place, branch, base, tip, open };
  const frozen = goal.base.commit ?? '';
  if (tip) await checkExisting(mirror, { ...target, tip }, frozen);
  else await checkFree(branch, null);

  const fromClone = branch.repository.address !== goal.base.repository;
  if (
    fromClone &&
    tip !== frozen &&
    !(await holdsCommit(mirror, { ...branch, name: base }, frozen))
  ) {
    throw new CountersignError(
      'refused',
      `The Goal starts from ${shortId(frozen)}, which is not among the latest commits of ${base} in ${place.name}. ` +
        'The pull request would publish commits that nobody approved: push them first, or start from that branch.',
    );
  }
  return target;
}

async function baseOf(branch: Branch, { base: { ref } }: Goal, wanted?: string): Promise<string> {
  const exists = async (name: string): Promise<boolean> =>
    (await readBranch({ ...branch, name })) !== null;
  if (!wanted && ref && ref !== branch.name && (await exists(ref))) return ref;
  const base = wanted ?? (await defaultBranchOf(branch.repository));
  if (base && base !== branch.name && (await exists(base))) return base;
  throw new CountersignError(
    'invalid',
    base === branch.name
      ? `A pull request cannot go from ${base} into itself. Give another name in with.branch.`
      : `${branch.repository.address} has no ${base ? `branch ${base}` : 'default branch'} to merge into. Name one in with.base.`,
  );
}

/** We add to a pull request that the Goal started from, or supersede commits that are all our own. */
async function checkExisting(
  mirror: Mirror,
  { branch, tip, open }: PullTarget & { tip: string },
  frozen: string,
): Promise<void> {
  const { repository, name } = branch;
  const mayAdd = tip === frozen ? open !== null : await isAllOurs(mirror, branch, tip, frozen);
  if (mayAdd && name !== (await defaultBranchOf(repository))) return;
  throw new CountersignError(
    'conflict',
    `The branch ${name} already exists in ${repository.address}, and holds work that is not Countersign's. ` +
      'Give another name in with.branch. To add to its open pull request, start from it with workspace.ref.',
  );
}

function isAllOurs(
  mirror: Mirror,
  { repository }: Branch,
  tip: string,
  frozen: string,
): Promise<boolean> {
  return mirror.locked(async () => {
    await fetchRecent(mirror, repository, tip);
    // Without the base's history, its commits would seem to be the branch's. A clone's are not there.
    await fetchRecent(mirror, repository, frozen).catch(() => undefined);
    const log = await mirror.git.text(['log', '--format=%ce', tip, `^${frozen}`]);
    return log.split('\n').every((committer) => committer === author.email);
  });
}
