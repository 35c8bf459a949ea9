import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { GitId, Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, ReadBack, Writer } from '../capability';
import { parseInput, stepOf } from '../describe';
import {
  type Branch,
  checkFree,
  checkRemovable,
  holdsCommit,
  readBranch,
  swapBranch,
} from './branch-ref';
import { type Change, openChange, requireApproved } from './change';
import { describeAdoption } from './describe-adoption';
import { Landed, landedOn, targetOf } from './landed';
import { reachRepository, shortId } from './repository-of';

const Input = z.strictObject({
  branch: Text.min(1).max(200).optional().describe('Left out: countersign/<goal id>'),
  // A template may fill in an agent's summary, which can be empty.
  message: Text.trim().optional().describe("Left out or empty: the Goal's title"),
});

const Planned = z.object({ branch: z.string(), message: z.string(), commit: GitId });
type Planned = z.infer<typeof Planned>;

export const descriptor = describeAdoption({
  id: 'git.branch',
  input: Input,
  output: Landed,
  preconditions: ['The Goal has a repository', 'No branch has that name'],
  destructive: false,
  profile: {
    summary: "Creates a branch with the change as one commit on the Goal's base",
    category: 'git',
    tags: ['branch', 'commit', 'push'],
    examples: ['Put the fix on a new branch', 'Commit this where I can review it'],
  },
});

export function createGitBranch(dependencies: PackDependencies): Writer {
  const branchOf = async (goal: Goal, name: string): Promise<Branch> => ({
    repository: await reachRepository(descriptor.id, goal, dependencies),
    name,
  });
  return {
    kind: 'writer',
    descriptor,
    preflight: async (input, goal) =>
      checkFree(await branchOf(goal, withDefaults(input, goal).branch), null),
    // A step's own input may be planned again, and its commit is then worked out afresh.
    async plan({ commit, ...input }, undo, subject) {
      const wanted = withDefaults(input, subject.goal);
      const branch = await branchOf(subject.goal, wanted.branch);
      return undo
        ? planDeletion(branch, Planned.parse({ ...wanted, commit }))
        : planCreation(branch, wanted.message, await openChange(subject, dependencies));
    },
    async act(step, subject) {
      const branch = await branchOf(subject.goal, Planned.parse(step.input).branch);
      await act(step, branch, await openChange(subject, dependencies));
    },
    async readBack(step, subject) {
      const branch = await branchOf(subject.goal, Planned.parse(step.input).branch);
      return readBack(step, branch, await openChange(subject, dependencies));
    },
  };
}

function withDefaults(input: JsonObject, goal: Goal): Omit<Planned, 'commit'> {
  const given = parseInput(descriptor, Input, input);
  return {
    branch: given.branch ?? `countersign/${goal.id}`,
    message: given.message || goal.submission.title,
  };
}

async function planCreation(branch: Branch, message: string, change: Change): Promise<Step> {
  const { name, repository } = branch;
  const commit = await change.commit(message);
  await checkFree(branch, commit);
  return stepOf(descriptor, {
    undo: false,
    input: { branch: name, message, commit },
    action: 'create the branch',
    consequence: `Creates the branch ${name} in ${repository.address}, with ${change.words}.`,
    target: targetOf(branch),
  });
}

async function planDeletion(branch: Branch, planned: Planned): Promise<Step> {
  await checkRemovable(branch, planned.commit);
  return stepOf(descriptor, {
    undo: true,
    input: planned,
    action: 'delete the branch',
    consequence: `Deletes the branch ${branch.name}, at ${shortId(planned.commit)}, from ${branch.repository.address}; whatever was merged from it stays.`,
    target: targetOf(branch),
  });
}

async function act(step: Step, branch: Branch, change: Change): Promise<void> {
  const { message, commit } = Planned.parse(step.input);
  requireApproved(await change.commit(message), commit);
  const { mirror, frozen: base } = change;
  if (!step.undo) {
    await checkFree(branch, commit);
    await swapBranch(mirror, branch, { from: null, to: commit, base });
  } else if (await readBranch(branch)) {
    await checkRemovable(branch, commit);
    await swapBranch(mirror, branch, { from: commit, to: null, base });
  }
}

async function readBack(step: Step, branch: Branch, { mirror }: Change): Promise<ReadBack> {
  const { commit } = Planned.parse(step.input);
  const { address } = branch.repository;
  const now = await readBranch(branch);
  const landed = (words: string): ReadBack => landedOn(branch, commit, words);
  if (step.undo) return now ? { state: 'absent' } : landed(`is gone from ${address}`);
  if (now === commit) return landed(`is at ${shortId(commit)} in ${address}`);
  return now && (await holdsCommit(mirror, branch, commit))
    ? landed(`in ${address} holds ${shortId(commit)}, and later commits`)
    : { state: 'absent' };
}
