import {
  CancellationScope,
  isCancellation,
  proxyActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { Report } from '../rules/delivery';
import { bookkeeping } from '../run/activity-options';
import type { Run } from '../run/to-receipt';
import type { EffectActivities, NextCommit } from './activities';
import { takeSteps } from './effect';

const { nextCommit } = proxyActivities<EffectActivities>(bookkeeping);

/** Runs a turn, and meanwhile carries out the plans that its agent commits. */
export async function withCommits<T>(run: Run, turn: () => Promise<T>): Promise<T> {
  const turning = new CancellationScope();
  const carrying = new CancellationScope();
  // Neither may outlive this call: a Receipt must not be written while a step is under way.
  const [taken, carried] = await Promise.allSettled([
    turning.run(turn).finally(() => carrying.cancel()),
    carrying.run(() => carryOutUntilCancelled(run)).finally(() => turning.cancel()),
  ]);
  if (carried.status === 'rejected' && !isCancellation(carried.reason)) throw carried.reason;
  if (taken.status === 'rejected') throw taken.reason;
  return taken.value;
}

function carryOutUntilCancelled(run: Run): Promise<never> {
  return run.wake.until<never>(async () => {
    const rest = await carryOutApproved(run);
    return { againInMs: rest.state === 'waiting' ? rest.againInMs : null };
  });
}

/** Waits, holding nothing, until every commit has been carried out or turned down. */
export function settleCommits(run: Run): Promise<Report> {
  return run.wake.until<Report>(async () => {
    const rest = await carryOutApproved(run);
    if (rest.state === 'settled') return { found: { kind: 'settled', untold: rest.untold } };
    // A long wait goes back to the main loop, which keeps the history short.
    if (workflowInfo().continueAsNewSuggested) return { found: { kind: 'held' } };
    return { againInMs: rest.againInMs };
  });
}

/** One at a time, in the order in which they were committed. */
async function carryOutApproved(run: Run): Promise<Exclude<NextCommit, { state: 'ready' }>> {
  for (;;) {
    const next = await nextCommit(run.goalId);
    if (next.state !== 'ready') return next;
    await takeSteps(run, next.gateId, next.index);
  }
}
