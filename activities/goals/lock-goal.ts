import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Stage } from '@countersign/workflows/protocol/goal';

/**
 * Runs `change` in a transaction that holds the Goal's row. Every write about a Goal goes through
 * here, so each race (vote against expiry, cancel against effect, call against call) has one winner.
 */
export async function withGoal<T>(
  db: Database,
  goalId: string,
  change: (tx: Transaction, goal: GoalRow) => Promise<T>,
): Promise<T> {
  return db.$transaction(async (tx) => change(tx, await lockGoal(tx, goalId)));
}

export async function lockGoal(tx: Transaction, goalId: string): Promise<GoalRow> {
  const [goal] = await tx.$queryRaw<GoalRow[]>`
    SELECT * FROM "Goal" WHERE id = ${goalId} FOR NO KEY UPDATE`;
  if (goal) return goal;
  throw noSuchGoal(goalId);
}

export async function findGoal(db: Transaction, goalId: string): Promise<GoalRow> {
  const goal = await db.goal.findUnique({ where: { id: goalId } });
  if (goal) return goal;
  throw noSuchGoal(goalId);
}

function noSuchGoal(goalId: string): CountersignError {
  if (goalId.startsWith('gate_')) {
    return new CountersignError(
      'not_found',
      `${goalId} is a gate, not a Goal. See it with: countersign gate show ${goalId}`,
    );
  }
  return new CountersignError(
    'not_found',
    `There is no Goal ${goalId}. See the ids with: countersign goal list`,
  );
}

/** For showing only, so it takes no lock. A closed Goal stays where it ended. */
export async function enterStage(db: Transaction, goalId: string, stage: Stage): Promise<void> {
  await db.goal.updateMany({ where: { id: goalId, status: { not: 'closed' } }, data: { stage } });
}
