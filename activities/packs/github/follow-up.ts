import type { Ending } from '@countersign/workflows/protocol/goal';
import type { PullRequestEnd } from '@countersign/workflows/protocol/pull-request';
import { standingEffects } from '@countersign/workflows/rules/story';
import type { z } from 'zod';
import { announce } from '../../channels/announce';
import { withGoal } from '../../goals/lock-goal';
import { readStory, record } from '../../ledger/chain';
import { issueReceipt } from '../../ledger/issue-receipt';
import type { Dependencies } from '../../service/dependencies';
import { shortId } from '../git/repository-of';
import type { Opened } from './open-pull';
import { isMerged, type Pull } from './pulls';

export function endOf(
  pull: Pull,
  { repository, number, commit }: z.infer<typeof Opened>,
  effect: PullRequestEnd['effect'],
): PullRequestEnd {
  const merged = isMerged(pull);
  return {
    version: 1,
    effect,
    repository,
    number,
    url: pull.html_url,
    state: merged ? 'merged' : 'closed',
    at: new Date(pull.merged_at ?? pull.closed_at ?? Date.now()).toISOString(),
    by: pull.merged_by?.login ?? null,
    // Until it is merged, this field names a trial merge.
    mergeCommit: merged ? (pull.merge_commit_sha ?? null) : null,
    head: pull.head.sha,
    headIsOurs: pull.head.sha === commit,
  };
}

/** A run of its own that opens and closes in one transaction. Whoever takes the tracked row signs. */
export function recordFollowUp(
  { db, signer }: Pick<Dependencies, 'db' | 'signer'>,
  goalId: string,
  end: PullRequestEnd,
): Promise<void> {
  const { gate, index } = end.effect;
  return withGoal(db, goalId, async (tx, before) => {
    if (before.status !== 'closed') return;
    const { count } = await tx.trackedPullRequest.deleteMany({
      where: { goalId, gateId: gate, index },
    });
    const standing = standingEffects(await readStory(tx, goalId));
    // If a revert closed it, that has a Receipt already.
    if (count === 0 || !standing.some((one) => one.gate === gate && one.index === index)) return;

    const goal = await tx.goal.update({ where: { id: goalId }, data: { run: before.run + 1 } });
    const { run, project } = goal;
    const ending: Ending = { outcome: end.state, reason: reasonOf(end) };
    await record(tx, goalId, run, { type: 'pull_request.ended', content: end });
    await record(tx, goalId, run, { type: 'goal.closed', content: { version: 1, ...ending } });
    await issueReceipt(tx, signer, goal, ending);
    await announce(tx, { type: 'goal.closed', project, goalId, run });
  });
}

function reasonOf({ url, state, by, mergeCommit, headIsOurs }: PullRequestEnd): string {
  if (state === 'closed') return `The pull request ${url} was closed without being merged.`;
  const how = `${by ? ` by ${by}` : ''}${mergeCommit ? `, as ${shortId(mergeCommit)}` : ''}`;
  const since = headIsOurs
    ? ''
    : ' Its branch had changed since, so what was merged is not what this Goal verified.';
  return `The pull request ${url} was merged${how}.${since}`;
}
