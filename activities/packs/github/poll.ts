import type { Database } from '@countersign/prisma/client';
import { effectsIn, frozenIn } from '@countersign/workflows/rules/story';
import { readStory } from '../../ledger/chain';
import type { Dependencies } from '../../service/dependencies';
import { endOf, recordFollowUp } from './follow-up';
import { locate } from './locate';
import { Opened } from './open-pull';
import { Pull, pullCall } from './pulls';

type Needs = Pick<Dependencies, 'db' | 'secrets' | 'env' | 'signer' | 'log'>;
type Tracked = Awaited<ReturnType<Database['trackedPullRequest']['findFirstOrThrow']>>;

const batchSize = 100;
const mostIntervals = 30;
const givenUpAfterMs = 365 * 24 * 3_600_000;

/** Looks at each pull request whose turn has come. Any worker may run it at any time. */
export async function pollPullRequests(
  needs: Needs,
  everyMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const { db, log } = needs;
  await db.trackedPullRequest.deleteMany({
    where: { since: { lt: new Date(Date.now() - givenUpAfterMs) } },
  });
  const due = await db.trackedPullRequest.findMany({
    where: { dueAt: { lte: new Date() } },
    orderBy: { dueAt: 'asc' },
    take: batchSize,
  });
  for (const tracked of due) {
    if (signal?.aborted) return;
    const { goalId, gateId, index, dueAt } = tracked;
    const where = { goalId, gateId, index };
    // It counts as failed until it is seen not to have, and only one worker's swap succeeds.
    const { count } = await db.trackedPullRequest.updateMany({
      where: { ...where, dueAt },
      data: { dueAt: nextDue(tracked, tracked.failures + 1, everyMs), failures: { increment: 1 } },
    });
    if (count === 0) continue;
    try {
      const etag = await look(needs, tracked, signal);
      const data = { etag, failures: 0, dueAt: nextDue(tracked, 0, everyMs) };
      await db.trackedPullRequest.updateMany({ where, data });
    } catch (err) {
      log.warn({ err, goalId }, 'could not look at a pull request');
    }
  }
}

/** The older a pull request, and the more looks have failed, the longer until the next. */
function nextDue({ since }: Tracked, failures: number, everyMs: number): Date {
  const byAgeMs = (Date.now() - since.getTime()) / 20;
  const waitMs = Math.min(Math.max(everyMs * 2 ** failures, byAgeMs), everyMs * mostIntervals);
  return new Date(Date.now() + waitMs);
}

/** Answers the ETag for the next look. */
async function look(needs: Needs, tracked: Tracked, signal?: AbortSignal): Promise<string | null> {
  const { goalId, gateId: gate, index, etag } = tracked;
  const story = await readStory(needs.db, goalId, ['goal.frozen', 'effect.ended']);
  const effect = effectsIn(story).find((one) => one.gate === gate && one.index === index);
  const opened = Opened.parse(effect?.output);
  const patience = { longestWaitMs: 0, signal };
  const place = await locate(needs, frozenIn(story).content, opened.repository, patience);
  const changed = await place.client.ifChanged({ ...pullCall(place, opened.number), etag }, Pull);
  if (!changed) return etag;
  if (changed.value.state === 'open') return changed.etag;
  await recordFollowUp(needs, goalId, endOf(changed.value, opened, { gate, index }));
  // If that had to wait for a revert, the next look must not be told that nothing has changed.
  return null;
}
