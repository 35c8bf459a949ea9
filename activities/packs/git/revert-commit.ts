import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { readBranch, swapBranch } from './branch-ref';
import { shortId } from './repository-of';
import type { Landing, Way } from './way';

export async function planRevert(
  way: Way,
  landing: Landing,
): Promise<Pick<Step, 'action' | 'consequence'>> {
  const { name, repository } = landing.branch;
  const { from } = await revertingSwap(way, landing);
  return {
    action: 'revert the commit',
    consequence: `Adds a commit to ${name} in ${repository.address} that restores the files as they were before ${shortId(from)}.`,
  };
}

export async function revert(way: Way, landing: Landing): Promise<void> {
  const { branch, change } = landing;
  await swapBranch(change.mirror, branch, {
    ...(await revertingSwap(way, landing)),
    base: change.frozen,
  });
}

/** On top of later commits, a revert would make a tree that nobody has seen or verified. */
async function revertingSwap(way: Way, landing: Landing): Promise<{ from: string; to: string }> {
  const { name, repository } = landing.branch;
  const found = await way.find(landing);
  if (!found) {
    const message = `The change is not among the latest commits of ${name} in ${repository.address}. If it is further back, undo it there with git revert.`;
    throw new CountersignError('conflict', message);
  }
  const swap = { from: found.commit, to: await commitRevert(landing, found) };
  const tip = await readBranch(landing.branch);
  if (tip === swap.from || tip === swap.to) return swap;
  throw new CountersignError(
    'conflict',
    `The branch ${name} in ${repository.address} has moved on. Undo the change there with git revert ${shortId(found.commit)}.`,
  );
}

export async function commitRevert(
  { change, message }: Landing,
  { commit, before }: { commit: string; before: string },
): Promise<string> {
  const tree = await change.mirror.git.text(['rev-parse', `${before}^{tree}`]);
  const words = `Revert "${message.split('\n')[0]}"\n\nThis reverts commit ${commit}.`;
  return change.commit(words, { tree, parent: commit });
}
