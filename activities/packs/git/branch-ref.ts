import { CountersignError } from '@countersign/workflows/protocol/errors';
import { complaintOf, type GitResult } from '../../workspaces/git';
import { fetchHistory, fetchRecent, type Mirror } from '../../workspaces/mirror';
import { listBranches, type Repository, transferError } from '../../workspaces/repository';
import { together } from '../../workspaces/together';
import { shortId } from './repository-of';

/** A branch of the user's repository, whether or not it exists. */
export interface Branch {
  repository: Repository;
  name: string;
}

export async function readBranch({ repository, name }: Branch): Promise<string | null> {
  const ref = `refs/heads/${name}`;
  return (await listBranches(repository, name)).get(ref) ?? null;
}

export async function checkName({ repository, name }: Branch): Promise<void> {
  const isWellFormed =
    /^[\w-]+(?:\/[\w-]+)*$/.test(name) ||
    (await repository.transport.attempt(['check-ref-format', `refs/heads/${name}`])).ok;
  if (isWellFormed && !/^(?:-|refs\/|HEAD$|@$)/.test(name)) return;
  throw new CountersignError(
    'invalid',
    `${JSON.stringify(name)} is not a name for a branch. Give one such as fix/empty-index.`,
  );
}

/** Passes if the branch can be created, or already points at `ours`. */
export async function checkFree(branch: Branch, ours: string | null): Promise<void> {
  const { repository, name } = branch;
  const ref = `refs/heads/${name}`;
  await checkName(branch);
  const [refs, inUse] = await together([listBranches(repository), isInUse(branch)]);
  if (refs.get(ref) === ours) return;
  const taken = [...refs.keys()].find(
    (other) => other === ref || other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`),
  );
  if (taken) {
    const clash = taken === ref ? '' : `, so git cannot hold one called ${name}`;
    throw new CountersignError(
      'conflict',
      `The branch ${taken.slice('refs/heads/'.length)} already exists in ${repository.address}${clash}. ` +
        'Countersign never overwrites a branch: rename that one, or give another name in with.branch.',
    );
  }
  if (inUse) throw checkedOut(branch);
}

/** Passes if the branch still points at `ours`, and nobody is working on it. */
export async function checkRemovable(branch: Branch, ours: string): Promise<void> {
  const { repository, name } = branch;
  const now = await readBranch(branch);
  if (now !== ours) {
    throw new CountersignError(
      'conflict',
      now
        ? `The branch ${name} in ${repository.address} has moved to ${shortId(now)}, so it holds work that is not ours. Delete it yourself if that work can go.`
        : `The branch ${name} is no longer in ${repository.address}. If it was merged, undo it there with git revert ${shortId(ours)}.`,
    );
  }
  await checkNotCheckedOut(branch);
}

export async function checkNotCheckedOut(branch: Branch): Promise<void> {
  if (await isInUse(branch)) throw checkedOut(branch);
}

/** At a URL this cannot be seen, and the server's own git refuses. */
async function isInUse({ repository, name }: Branch): Promise<boolean> {
  if (!repository.path) return false;
  const list = await repository.transport
    .in(repository.path)
    .text(['worktree', 'list', '--porcelain']);
  return list.split('\n').includes(`branch refs/heads/${name}`);
}

function checkedOut({ repository, name }: Branch): CountersignError {
  return new CountersignError(
    'conflict',
    `The branch ${name} is checked out in ${repository.address}. Countersign never moves a branch under its working tree: switch to another branch first.`,
  );
}

/** Whether the branch is at `commit`, or someone has built on it, as between a crash and a read-back. */
export async function holdsCommit(
  mirror: Mirror,
  branch: Branch,
  commit: string,
): Promise<boolean> {
  const tip = await readBranch(branch);
  if (!tip || tip === commit) return tip === commit;
  return mirror.locked(async () => {
    await fetchRecent(mirror, branch.repository, tip);
    return (await mirror.git.attempt(['merge-base', '--is-ancestor', commit, tip])).ok;
  });
}

/** Moves the branch only if it is at `from`. `null` stands for no branch. */
export async function swapBranch(
  mirror: Mirror,
  branch: Branch,
  swap: { from: string | null; to: string | null; base: string },
): Promise<void> {
  const { repository, name } = branch;
  let result = await push(mirror, branch, swap);
  if (result.stdout.includes('shallow update not allowed')) {
    // No branch leads to the base any more, as after an amend, so git wants to see its history.
    await mirror.locked(() => fetchHistory(mirror, repository, swap.base));
    result = await push(mirror, branch, swap);
  }
  if (result.ok) return;
  const rejection = /^!\t.*\t(.*)$/m.exec(result.stdout.toString())?.[1];
  if (!rejection) throw transferError(repository, result);
  const now = await readBranch(branch);
  if (now === swap.to) return;
  if (now !== swap.from) {
    throw new CountersignError(
      'conflict',
      `The branch ${name} in ${repository.address} changed just now, and was left as it is.`,
    );
  }
  throw new CountersignError(
    'refused',
    `${repository.address} refused the change to the branch ${name}: ${rejection}. ` +
      `${complaintOf(result)}. Look at the repository's hooks and permissions.`,
  );
}

function push(
  mirror: Mirror,
  { repository, name }: Branch,
  { from, to }: { from: string | null; to: string | null },
): Promise<GitResult> {
  const ref = `refs/heads/${name}`;
  const options = [
    ...['--porcelain', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'],
    `--force-with-lease=${ref}:${from ?? ''}`,
    ...repository.pushOptions,
  ];
  return repository.transport.attempt(
    ['push', ...options, '--', repository.path ?? repository.address, `${to ?? ''}:${ref}`],
    { env: { GIT_DIR: mirror.folder } },
  );
}
