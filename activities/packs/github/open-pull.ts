import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GitId } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, ReadBack } from '../capability';
import { holdsCommit, swapBranch } from '../git/branch-ref';
import { type Change, requireApproved } from '../git/change';
import { shortId } from '../git/repository-of';
import { sectionStart, withSection } from './description';
import type { Head } from './pull-target';
import { createPull, findPull, Pull, pullCall, updatePull } from './pulls';

export const Planned = z.object({
  repository: z.string(),
  branch: z.string(),
  base: z.string(),
  title: z.string(),
  description: z.string(),
  draft: z.boolean(),
  /** The number of the branch's open pull request. */
  updates: z.int().nullable(),
  message: z.string(),
  /** The branch goes from one to the other. */
  from: GitId.nullable(),
  commit: GitId,
});
export type Planned = z.infer<typeof Planned>;

export const Opened = z.object({
  repository: z.string(),
  number: z.int(),
  url: z.string(),
  branch: z.string(),
  commit: GitId,
});

export interface Sending extends Head {
  planned: Planned;
}

/** Earlier work on the branch stays in its history, under a merge that has just the verified tree. */
export function commitFor(
  change: Change,
  { message, from }: Pick<Planned, 'message' | 'from'>,
): Promise<string> {
  const supersedes = from !== null && from !== change.frozen;
  return change.commit(message, supersedes ? { parent: from, merged: change.baseCommit } : {});
}

/** Each half is skipped if an earlier attempt did it. */
export async function openPull(
  sending: Sending,
  change: Change,
  dependencies: PackDependencies,
): Promise<void> {
  const { place, branch, planned } = sending;
  const { title, base, draft, from, commit, updates } = planned;
  requireApproved(await commitFor(change, planned), commit);
  if (await findOurs(sending)) return;
  const open = updates === null ? null : await place.client.one(pullCall(place, updates), Pull);
  if (open?.state === 'closed') {
    const message = `The pull request ${open.html_url} was closed or merged meanwhile, so it was not updated.`;
    throw new CountersignError('conflict', message);
  }
  if (!(await holdsCommit(change.mirror, branch, commit))) {
    await swapBranch(change.mirror, branch, { from, to: commit, base: change.frozen });
  }
  const body = await withSection(dependencies, change, planned, open?.body ?? '');
  if (open) await updatePull(place, open.number, { title, body });
  else {
    await createPull(place, { head: branch.name, base, title, body, draft }).catch((error) =>
      withdrawBranch(sending, change, error),
    );
  }
}

/** A refusal means that nothing changed, so a branch that was made for the pull request goes again. */
async function withdrawBranch(
  { place, branch, planned }: Sending,
  change: Change,
  error: unknown,
): Promise<void> {
  if (!(error instanceof CountersignError) || error.code === 'unavailable') throw error;
  const rival = await findPull(place, { branch: branch.name, state: 'open' });
  // GitHub allows a branch one open pull request, so an earlier, slow request of ours ends here.
  if (rival && isOurs(rival, planned)) return;
  if (!rival && planned.from === null) {
    await swapBranch(change.mirror, branch, {
      from: planned.commit,
      to: null,
      base: change.frozen,
    });
  }
  throw error;
}

/** Closed ones count: a pull request may be merged between a crash of ours and the read-back. */
export function findOurs({ place, planned }: Sending): Promise<Pull | null> {
  return findPull(place, { branch: planned.branch, state: 'all' }, (pull) => isOurs(pull, planned));
}

function isOurs(pull: Pull, { commit, base, updates }: Planned): boolean {
  if (pull.base.ref !== base && pull.number !== updates) return false;
  return (
    Boolean(pull.body?.includes(sectionStart(commit))) ||
    (updates === null && pull.head.sha === commit)
  );
}

export async function readOpening(sending: Sending, { mirror }: Change): Promise<ReadBack> {
  const { branch, planned } = sending;
  const pull = await findOurs(sending);
  if (pull) {
    const done = planned.updates === null ? 'opened' : 'updated';
    return landedAs(
      pull,
      planned,
      `was ${done}, with ${shortId(planned.commit)} on ${branch.name}`,
    );
  }
  if (!(await holdsCommit(mirror, branch, planned.commit))) return { state: 'absent' };
  const detail = `The branch ${branch.name} was pushed, and no pull request describes it yet.`;
  return { state: 'incomplete', detail };
}

export function landedAs(
  { number, html_url: url }: Pull,
  planned: Planned,
  words: string,
): ReadBack {
  const { repository, branch, commit } = planned;
  const output = { repository, number, url, branch, commit };
  return { state: 'landed', detail: `The pull request ${url} ${words}.`, output };
}
