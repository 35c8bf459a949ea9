import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { closeOpenGates } from '../gates/close-gate';
import { record } from '../ledger/chain';
import { enqueue } from '../outbox/outbox';
import { type Caller, requireRight } from '../people/actor';
import { findGoal, withGoal } from './lock-goal';

/** From this commit on, no model call is reserved and no step of a plan is claimed. */
export function cancelGoal({ db, actor }: Caller, goalId: string): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    requireRight(actor, 'operate', goal.project);
    if (goal.stop === 'cancelled') return;
    if (goal.status === 'closed') {
      const advice =
        goal.outcome === 'adopted' ? ` To undo it: countersign goal revert ${goalId}` : '';
      const message = `The Goal ${goalId} has ended already: ${goal.outcome}.${advice}`;
      throw new CountersignError('conflict', message);
    }
    if (!goal.stop) await requestCancel(tx, goal, { by: actor.person });
  });
}

/** Hold the lock of the Goal, which must be open and not yet stopped. */
export async function requestCancel(
  tx: Transaction,
  goal: GoalRow,
  request: { by: Person; replacedIn?: string },
): Promise<void> {
  const content = { version: 1, ...request } as const;
  await record(tx, goal.id, goal.run, { type: 'cancel.requested', content }, request.by.id);
  await stop(tx, goal, 'cancelled');
  await enqueue(tx, 'wake', goal);
}

export async function checkStop(
  db: Database,
  goalId: string,
): Promise<{ stop: boolean; deadlineInMs: number | null }> {
  const seen = await findGoal(db, goalId);
  if (!mustStop(seen)) return { stop: false, deadlineInMs: deadlineInMs(seen) };
  await withGoal(db, goalId, expireIfDue);
  return { stop: true, deadlineInMs: null };
}

export async function expireIfDue(tx: Transaction, goal: GoalRow): Promise<void> {
  if (goal.status !== 'closed' && !goal.stop && mustStop(goal)) await stop(tx, goal, 'expired');
}

/** Whether the run may start nothing new. The deadline binds before any timer has noticed it. */
export function mustStop(goal: GoalRow): boolean {
  return goal.status === 'closed' || goal.stop !== null || (deadlineInMs(goal) ?? 1) <= 0;
}

export function requireRunning(goal: GoalRow): void {
  if (mustStop(goal)) throw new CountersignError('conflict', `The Goal ${goal.id} has stopped.`);
}

/** A revert comes after the Goal has ended, so the Goal's deadline does not bind it. */
export function deadlineInMs({ run, deadlineAt }: GoalRow): number | null {
  return run === 0 && deadlineAt ? deadlineAt.getTime() - Date.now() : null;
}

async function stop(tx: Transaction, goal: GoalRow, why: 'cancelled' | 'expired'): Promise<void> {
  await closeOpenGates(tx, goal.id, why);
  await tx.goal.update({ where: { id: goal.id }, data: { stop: why } });
}
