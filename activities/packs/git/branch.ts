import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { GitId, Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { Mirror } from '../../workspaces/mirror';
import { writeCommit } from '../../workspaces/objects';
import type { PackDependencies, ReadBack, Subject, Writer } from '../capability';
import { describeWrite, parseInput, stepOf } from '../describe';
import { type Branch, checkFree, checkRemovable, readBranch, swapBranch } from './branch-ref';
import { repositoryOf, shortId } from './repository-of';

const Input = z.strictObject({
  branch: Text.min(1).max(200).optional().describe('Left out: countersign/<goal id>'),
  // A template may fill in an agent's summary, which can be empty.
  message: Text.trim().optional().describe("Left out or empty: the Goal's title"),
});

const Planned = z.object({ branch: z.string(), message: z.string(), commit: GitId });
type Planned = z.infer<typeof Planned>;

export const descriptor = describeWrite({
  id: 'git.branch',
  input: Input,
  output: z.object({ repository: z.string(), branch: z.string(), commit: GitId }),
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
  const { env } = dependencies;
  return {
    kind: 'writer',
    descriptor,
    preflight: async (input, goal) =>
      checkFree(branchOf(goal, withDefaults(input, goal).branch, env), null),
    plan: (input, undo, subject) =>
      undo ? planDeletion(input, subject, env) : planCreation(input, subject, dependencies),
    act: (step, subject) => act(step, subject, dependencies),
    readBack: (step, subject) => readBack(step, subject, env),
  };
}

function branchOf(goal: Goal, name: string, env: NodeJS.ProcessEnv): Branch {
  return { repository: repositoryOf(descriptor.id, goal, env), name };
}

function withDefaults(input: JsonObject, goal: Goal): Omit<Planned, 'commit'> {
  const given = parseInput(descriptor, Input, input);
  return {
    branch: given.branch ?? `countersign/${goal.id}`,
    message: given.message || goal.submission.title,
  };
}

async function commitArtifact(
  { goal, artifact }: Subject,
  message: string,
  { workspaces }: PackDependencies,
): Promise<{ mirror: Mirror; commit: string }> {
  const { mirror, baseCommit } = await workspaces.open({
    goalId: goal.id,
    base: goal.base,
    artifact,
  });
  const commit = await writeCommit(mirror.git, {
    tree: artifact.tree,
    parent: baseCommit,
    message: `${message}\n\nCountersign-Goal: ${goal.id}`,
    atSeconds: Math.floor(Date.parse(goal.submittedAt) / 1000),
  });
  return { mirror, commit };
}

async function planCreation(
  // A step's own input may be planned again, and its commit is then worked out afresh.
  { commit: _, ...input }: JsonObject,
  subject: Subject,
  dependencies: PackDependencies,
): Promise<Step> {
  const { goal } = subject;
  const { branch, message } = withDefaults(input, goal);
  const repository = repositoryOf(descriptor.id, goal, dependencies.env);
  const { commit } = await commitArtifact(subject, message, dependencies);
  await checkFree({ repository, name: branch }, commit);
  const base = shortId(repository.commit);
  const from = goal.base.ref ? `${goal.base.ref} (${base})` : base;
  const commits = goal.base.dirtyPatch
    ? `two commits on ${from}: the uncommitted changes that came with the Goal, then this change`
    : `this change as one commit on ${from}`;
  return stepOf(descriptor, {
    undo: false,
    input: { branch, message, commit },
    action: 'create the branch',
    consequence: `Creates the branch ${branch} in ${repository.address}, with ${commits}.`,
    target: `${repository.address}#${branch}`,
  });
}

async function planDeletion(
  input: JsonObject,
  { goal }: Subject,
  env: NodeJS.ProcessEnv,
): Promise<Step> {
  const planned = parseInput(descriptor, Planned, input);
  const branch = branchOf(goal, planned.branch, env);
  await checkRemovable(branch, planned.commit);
  const { address } = branch.repository;
  return stepOf(descriptor, {
    undo: true,
    input: planned,
    action: 'delete the branch',
    consequence: `Deletes the branch ${branch.name}, at ${shortId(planned.commit)}, from ${address}; whatever was merged from it stays.`,
    target: `${address}#${branch.name}`,
  });
}

async function act(step: Step, subject: Subject, dependencies: PackDependencies): Promise<void> {
  const planned = Planned.parse(step.input);
  const repository = repositoryOf(descriptor.id, subject.goal, dependencies.env);
  const branch = { repository, name: planned.branch };
  const { mirror, commit } = await commitArtifact(subject, planned.message, dependencies);
  if (commit !== planned.commit) {
    throw new CountersignError(
      'conflict',
      `The approved commit ${shortId(planned.commit)} is not this Artifact's, so nothing was pushed.`,
    );
  }
  if (!step.undo) {
    await checkFree(branch, commit);
    await swapBranch(mirror, branch, { from: null, to: commit, base: repository.commit });
  } else if (await readBranch(branch)) {
    await checkRemovable(branch, commit);
    await swapBranch(mirror, branch, { from: commit, to: null, base: repository.commit });
  }
}

async function readBack(step: Step, { goal }: Subject, env: NodeJS.ProcessEnv): Promise<ReadBack> {
  const { branch: name, commit } = Planned.parse(step.input);
  const branch = branchOf(goal, name, env);
  const now = await readBranch(branch);
  const { address } = branch.repository;
  const landed = (detail: string): ReadBack => ({
    state: 'landed',
    detail: `The branch ${name} ${detail}.`,
    output: { repository: address, branch: name, commit },
  });
  if (step.undo) return now ? { state: 'absent' } : landed(`is gone from ${address}`);
  if (now === commit) return landed(`is at ${shortId(commit)} in ${address}`);
  if (now && (await descendsFrom(branch.repository, now, commit))) {
    return landed(`in ${address} holds ${shortId(commit)}, and later commits`);
  }
  return { state: 'absent' };
}

/** Someone may build on the branch between a crash of ours and the read-back. */
async function descendsFrom(
  { path, transport }: Branch['repository'],
  tip: string,
  commit: string,
): Promise<boolean> {
  if (!path) return false;
  return (await transport.in(path).attempt(['merge-base', '--is-ancestor', commit, tip])).ok;
}
