import type { Database } from '@countersign/prisma/client';
import { record } from '../ledger/chain';
import { digestOfBytes } from '../ledger/digest';
import { withGoal } from './lock-goal';

// An error whose words differ each time must not grow the chain for as long as it is retried.
const mostSetbacks = 20;

/** Puts a trouble of the system's on the Goal's story, once, so that people see why it waits. */
export function recordSetback(db: Database, goalId: string, message: string): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    const prefix = `setback/${goal.run}/`;
    const where = { chain: goalId, key: { contains: prefix } };
    if (goal.status === 'closed' || (await tx.ledgerEntry.count({ where })) >= mostSetbacks) return;
    await record(tx, goalId, prefix + digestOfBytes(message), {
      type: 'fault.recorded',
      content: { version: 1, turn: null, attempt: null, blame: 'system', message, output: null },
    });
  });
}
