import { workOf } from '@countersign/workflows/rules/budget-scope';
import { chargeCalls } from '../budgets/call-charges';
import { findGoal } from '../goals/lock-goal';
import { mustStop } from '../goals/stop-goal';
import { pauseOn } from '../pause/paused';
import type { Foundations } from '../service/dependencies';
import { heldBy } from '../turns/lease';
import { blame, KernelRefusal, refusal } from './refusal';
import type { Session } from './session';

export function turnEnded(why: string): KernelRefusal {
  return refusal('TURN_ENDED', 'tool', why, 'Make no more calls, and end your turn.');
}

const leaseLost = 'This attempt no longer holds the turn.';

export function requireUnended({ signal }: Session['request']): void {
  if (signal.aborted) throw turnEnded('The turn is being ended.');
}

export async function requireTurn({ dependencies: { db }, request }: Session): Promise<void> {
  const { lease, agent } = request;
  requireUnended(request);
  const goal = await findGoal(db, lease.goalId);
  if (mustStop(goal)) throw turnEnded('The Goal has stopped.');
  if ((await db.turn.count({ where: heldBy(lease) })) === 0) throw turnEnded(leaseLost);
  if (await pauseOn(db, workOf(goal, agent))) {
    throw refusal('PAUSED', 'tool', 'The work is paused.', 'End your turn. It will go on later.');
  }
}

/** What comes after this is never missing from the record. */
export async function requireRecorded({ journal }: Session): Promise<void> {
  if (!(await journal.flush())) throw turnEnded(leaseLost);
}

export async function charge({ dependencies, request }: Session, calls: number): Promise<void> {
  const shortfall = await chargeCalls(dependencies.db, request, calls);
  if (!shortfall) return;
  request.onExhausted(shortfall);
  const message = 'The budget has too few capability calls left, so nothing was run.';
  throw refusal('BUDGET_EXHAUSTED', 'tool', message, 'End your turn. Your work is kept.');
}

/** An agent never sees a raw exception, which could hold a host path or a query. */
export function asRefusal({ log }: Pick<Foundations, 'log'>, error: unknown): KernelRefusal {
  const blamed = blame(error, 'INTERNAL', 'tool', 'Answer with cannotProceed if it happens again.');
  if (blamed instanceof KernelRefusal) return blamed;
  log.error({ err: error }, 'A call to the kernel failed');
  const message = "The call failed for a reason of our own, which is in the worker's log.";
  return refusal('INTERNAL', 'tool', message, 'Try once more, then answer with cannotProceed.');
}
