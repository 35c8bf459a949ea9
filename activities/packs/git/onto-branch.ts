import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, ReadBack, Subject, Writer } from '../capability';
import { parseInput, stepOf } from '../describe';
import { checkName, checkNotCheckedOut, holdsCommit, readBranch } from './branch-ref';
import { openChange } from './change';
import { landedOn, targetOf } from './landed';
import { reachRepository, shortId } from './repository-of';
import { commitRevert, planRevert, revert } from './revert-commit';
import type { Landing, Way } from './way';

export const OntoBranchInput = z.strictObject({
  branch: Text.min(1)
    .max(200)
    .optional()
    .describe('Left out: the branch that the Goal started from'),
  message: Text.trim().optional().describe("Left out or empty: the Goal's title"),
});

/** A capability that adds the change to a branch. Its undo adds a commit too, and rewrites nothing. */
export function createOntoBranch(dependencies: PackDependencies, way: Way): Writer {
  const { descriptor } = way;

  async function aim(input: JsonObject, goal: Goal): Promise<Pick<Landing, 'branch' | 'message'>> {
    const given = parseInput(descriptor, OntoBranchInput, input);
    const repository = await reachRepository(descriptor.id, goal, dependencies);
    const branch = { repository, name: given.branch ?? goal.base.ref ?? '' };
    if (!given.branch && !(branch.name && (await readBranch(branch)))) {
      const message = `The Goal did not start from a branch, so ${descriptor.id} needs one in with.branch.`;
      throw new CountersignError('invalid', message);
    }
    await checkName(branch);
    return { branch, message: given.message || goal.submission.title };
  }

  async function landingOf(input: JsonObject, subject: Subject): Promise<Landing> {
    const { commit = null, from = null, patch = null, ...given } = input;
    const change = await openChange(subject, dependencies);
    return { ...(await aim(given, subject.goal)), change, signed: { commit, from, patch } };
  }

  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      const { branch } = await aim(input, goal);
      await checkNotCheckedOut(branch);
      await way.preflight(branch, goal);
    },
    async plan(input, undo, subject) {
      const landing = await landingOf(input, subject);
      const { branch, message } = landing;
      await checkNotCheckedOut(branch);
      const target = targetOf(branch);
      if (undo)
        return stepOf(descriptor, { undo, input, target, ...(await planRevert(way, landing)) });
      const { signed, ...words } = await way.plan(landing);
      const planned = { branch: branch.name, message, ...signed };
      return { ...stepOf(descriptor, { undo, input: planned, target, ...words }), ...words };
    },
    async act(step, subject) {
      const landing = await landingOf(step.input, subject);
      await checkNotCheckedOut(landing.branch);
      if (step.undo) await revert(way, landing);
      else if (!(await way.find(landing))) await way.act(landing);
    },
    readBack: async (step, subject) =>
      readBack(way, await landingOf(step.input, subject), step.undo),
  };
}

async function readBack(way: Way, landing: Landing, undo: boolean): Promise<ReadBack> {
  const { branch, change } = landing;
  const found = await way.find(landing);
  if (!found) return { state: 'absent' };
  const holds = (commit: string): string =>
    `in ${branch.repository.address} holds ${shortId(commit)}`;
  if (!undo) return landedOn(branch, found.commit, holds(found.commit));
  const commit = await commitRevert(landing, found);
  return (await holdsCommit(change.mirror, branch, commit))
    ? landedOn(branch, commit, `${holds(commit)}, which reverts ${shortId(found.commit)}`)
    : { state: 'absent' };
}
