import type { GoalRow, Transaction, TurnRow } from '@countersign/prisma/client';
import { workOf } from '@countersign/workflows/rules/budget-scope';
import type { Exhausted, Held } from '@countersign/workflows/rules/delivery';
import { shortfallBeforeTurn } from '../budgets/work-charges';
import { pauseOn } from '../pause/paused';
import { mustWaitForSlot, wakeNextInLine } from './queue';

/**
 * Lets a turn in, or says why not. It is asked before a worker is sought, and again by the worker,
 * since much may have changed in between. Hold the Goal's lock.
 */
export async function admit(
  tx: Transaction,
  goal: GoalRow,
  { goalId, number, agent, attempt, continues }: TurnRow,
): Promise<Exhausted | Held | null> {
  const where = { goalId_number: { goalId, number } };
  const paused = (await pauseOn(tx, workOf(goal, agent))) !== null;
  const shortfall =
    attempt === 0 && !paused
      ? await shortfallBeforeTurn(tx, { goal, agent }, { counted: !continues })
      : null;
  if (shortfall) {
    // It never began, and its number may go to another agent.
    await tx.turn.delete({ where });
    await wakeNextInLine(tx);
    return { kind: 'exhausted', shortfall };
  }
  if (paused || (await mustWaitForSlot(tx, { goalId, number }))) {
    await tx.turn.updateMany({ where: { goalId, number, held: false }, data: { held: true } });
    return { kind: 'held' };
  }
  await tx.turn.update({ where, data: { held: false, heartbeatAt: new Date() } });
  return null;
}
