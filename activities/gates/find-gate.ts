import type { Database, GateRow, GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { withGoal } from '../goals/lock-goal';
import { lockAdminChain } from '../ledger/chain';

export async function findGate(db: Transaction, gateId: string): Promise<GateRow> {
  const gate = await db.gate.findUnique({ where: { id: gateId } });
  if (gate) return gate;
  if (gateId.startsWith('goal_')) {
    throw new CountersignError(
      'not_found',
      `${gateId} is a Goal, not a gate. Find its gate with: countersign goal show ${gateId}`,
    );
  }
  throw new CountersignError(
    'not_found',
    `There is no gate ${gateId}. See the open ones with: countersign gate list`,
  );
}

/**
 * Runs `change` under the gate's lock, with the gate as it is once that is held. The lock is its
 * Goal's, or the admin chain's if it has no Goal.
 */
export async function withGate<T>(
  db: Database,
  gateId: string,
  change: (tx: Transaction, gate: GateRow, goal: GoalRow | null) => Promise<T>,
): Promise<T> {
  const { goalId } = await findGate(db, gateId);
  if (goalId) {
    return withGoal(db, goalId, async (tx, goal) => change(tx, await findGate(tx, gateId), goal));
  }
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    return change(tx, await findGate(tx, gateId), null);
  });
}
