import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GitId } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, Writer } from '../capability';
import { type Branch, checkFree, holdsCommit, readBranch, swapBranch } from './branch-ref';
import { requireApproved } from './change';
import { describeAdoption } from './describe-adoption';
import { Landed } from './landed';
import { createOntoBranch, OntoBranchInput } from './onto-branch';
import { shortId } from './repository-of';

const Signed = z.object({ commit: GitId, from: GitId.nullable() });

export const descriptor = describeAdoption({
  id: 'git.push',
  input: OntoBranchInput,
  output: Landed,
  preconditions: [
    'The branch is still at the commit that the Goal started from, or does not exist',
    'The branch is not checked out',
  ],
  destructive: false,
  profile: {
    summary: 'Pushes the change to a branch as one commit, only if the branch has not moved',
    category: 'git',
    tags: ['push', 'commit', 'branch', 'fast-forward'],
    examples: ['Push the fix to my feature branch', 'Add this as a commit to the same branch'],
  },
});

export function createGitPush(dependencies: PackDependencies): Writer {
  return createOntoBranch(dependencies, {
    descriptor,
    preflight: async (branch, goal) => void (await unmovedTip(branch, goal.base.commit)),
    async plan({ branch, message, change }) {
      const from = await unmovedTip(branch, change.frozen);
      return {
        signed: { from, commit: await change.commit(message) },
        action: 'push the commit',
        consequence: `${from ? 'Advances' : 'Creates'} the branch ${branch.name} in ${branch.repository.address}, with ${change.words}.`,
      };
    },
    async act({ branch, message, change, signed }) {
      const { commit, from } = Signed.parse(signed);
      requireApproved(await change.commit(message), commit);
      await swapBranch(change.mirror, branch, { from, to: commit, base: change.frozen });
    },
    async find({ branch, message, change }) {
      const commit = await change.commit(message);
      const landed = await holdsCommit(change.mirror, branch, commit);
      return landed ? { commit, before: change.baseCommit } : null;
    },
  });
}

async function unmovedTip(branch: Branch, frozen: string | null): Promise<string | null> {
  const tip = await readBranch(branch);
  if (!tip) await checkFree(branch, null);
  if (!tip || tip === frozen) return tip;
  throw new CountersignError(
    'conflict',
    `The branch ${branch.name} in ${branch.repository.address} is at ${shortId(tip)}, which is not where the Goal started. ` +
      'git.push never overwrites or rebases: start the Goal from that branch, or adopt with git.merge.',
  );
}
