import { proxyActivities } from '@temporalio/workflow';
import { gate } from '../gate/gate';
import type { GoalActivities } from '../goal/activities';
import type { Shortfall } from '../protocol/budget';
import type { GateStatus } from '../protocol/gate';
import { bookkeeping } from './activity-options';
import type { Run } from './to-receipt';

const { raiseBudget } = proxyActivities<GoalActivities>(bookkeeping);

/** Waits at a `budget` gate. `retries` is how often a wider budget has been tried again. */
export async function askForBudget(
  run: Run,
  { turn, shortfall, retries }: { turn: number; shortfall: Shortfall; retries: number },
): Promise<GateStatus> {
  const round = shortfall.scope && retries;
  const { id, status } = await gate(run, { kind: 'budget', turn, shortfall, round });
  // No vote on one Goal changes a wider budget. Approving only has the Goal try again.
  if (status === 'approved' && !shortfall.scope) {
    await raiseBudget({ goalId: run.goalId, gateId: id });
  }
  return status;
}
