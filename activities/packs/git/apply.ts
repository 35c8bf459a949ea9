import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Count } from '@countersign/workflows/protocol/primitives';
import { plural } from '@countersign/workflows/rules/wording';
import { z } from 'zod';
import { usersGit } from '../../workspaces/git';
import { enterRepository, findCommit } from '../../workspaces/repository';
import type { PackDependencies, Subject, Writer } from '../capability';
import { parseInput, stepOf } from '../describe';
import { carryOut } from '../files/carry-out';
import { readChanges, reversed } from '../files/changes';
import { progressOf } from '../files/progress';
import { type Finding, listPaths, pathsIn, survey, type Target } from '../files/survey';
import { describeAdoption } from './describe-adoption';
import { repositoryOf, shortId } from './repository-of';

const Input = z.strictObject({});

export const descriptor = describeAdoption({
  id: 'git.apply',
  input: Input,
  output: z.object({ repository: z.string(), files: Count }),
  preconditions: [
    "The Goal's repository is a working tree on this machine",
    'Its HEAD is the commit that the Goal started from',
    'Each changed file is as it was in the base',
  ],
  destructive: true,
  profile: {
    summary: "Makes the change in the repository's working tree, and commits nothing",
    category: 'git',
    tags: ['apply', 'patch', 'working tree'],
    examples: ['Change my files in place', 'Apply the patch without committing'],
  },
});

export function createGitApply(dependencies: PackDependencies): Writer {
  const { env } = dependencies;

  async function targetOf(undo: boolean, subject: Subject): Promise<Target> {
    const { root } = await workingTreeOf(subject.goal, env);
    const changes = await readChanges(subject, dependencies);
    const lineEndings = await lineEndingsIn(root, env);
    return { root, changes: undo ? reversed(changes) : changes, lineEndings };
  }

  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      parseInput(descriptor, Input, input);
      await checkHead(goal, false, env);
    },
    async plan(input, undo, subject) {
      parseInput(descriptor, Input, input);
      await checkHead(subject.goal, undo, env);
      const target = await targetOf(undo, subject);
      // Were the user's own like edit counted as ours, a revert would take it away.
      await surveyUntouched(target, undo ? ['foreign'] : ['foreign', 'done']);
      const files = `${plural(target.changes.length, 'file')} in the working tree of ${target.root}`;
      return stepOf(descriptor, {
        undo,
        input: {},
        action: undo ? 'restore the files' : 'apply the change',
        consequence: `${undo ? 'Restores' : 'Changes'} ${files}; nothing is staged or committed.`,
        target: target.root,
      });
    },
    async act(step, subject) {
      await checkHead(subject.goal, step.undo, env);
      const target = await targetOf(step.undo, subject);
      await carryOut(target, await surveyUntouched(target, ['foreign']));
    },
    async readBack(step, subject) {
      const target = await targetOf(step.undo, subject);
      const files = target.changes.length;
      return progressOf(await survey(target), {
        detail: `The working tree of ${target.root} has ${plural(files, 'file')} as in the ${step.undo ? 'base' : 'Artifact'}.`,
        output: { repository: target.root, files },
      });
    },
  };
}

async function workingTreeOf(
  goal: Goal,
  env: NodeJS.ProcessEnv,
): Promise<{ root: string; head: string | null; frozen: string }> {
  const { address, path, transport, commit } = repositoryOf(descriptor.id, goal, env);
  const entered = path ? await enterRepository(transport, path) : null;
  if (path && entered?.hasWorkingTree) {
    return { root: path, head: await findCommit(entered.git, 'HEAD'), frozen: commit };
  }
  throw new CountersignError(
    'refused',
    `git.apply needs a working tree on this machine, and ${address} is ` +
      `${path ? 'a bare repository' : 'a URL'}. Adopt with git.branch instead.`,
  );
}

async function checkHead(goal: Goal, undo: boolean, env: NodeJS.ProcessEnv): Promise<void> {
  const { root, head, frozen } = await workingTreeOf(goal, env);
  if (head === frozen) return;
  throw new CountersignError(
    'conflict',
    `${root} is at ${head ? shortId(head) : 'no commit'}, not at the Goal's base ${shortId(frozen)}. ` +
      (undo
        ? 'If the change was committed, undo it with git revert.'
        : 'Check out that commit, or adopt with git.branch.'),
  );
}

async function surveyUntouched(target: Target, refused: Finding['state'][]): Promise<Finding[]> {
  const findings = await survey(target);
  const foreign = refused.flatMap((state) => pathsIn(findings, state));
  if (foreign.length === 0) return findings;
  throw new CountersignError(
    'conflict',
    `In ${target.root}, there are other changes to ${listPaths(foreign)}, so no file was touched. ` +
      'Set those changes aside with git stash, or start the Goal from them with --dirty.',
  );
}

/** Asks only for a setting: the tree's attributes may be the agent's, and filters run programs. */
async function lineEndingsIn(root: string, env: NodeJS.ProcessEnv): Promise<'lf' | 'crlf'> {
  const setting = await usersGit(env).in(root).attempt(['config', '--type=bool', 'core.autocrlf']);
  return setting.stdout.toString().trim() === 'true' ? 'crlf' : 'lf';
}
