import type { GoalRow, Transaction } from '@countersign/prisma/client';
import type { Budget, Spend } from '@countersign/workflows/protocol/budget';
import type { Amount } from '@countersign/workflows/rules/budget';

export function budgetOf(goal: GoalRow): Budget {
  return {
    microUsd: Number(goal.limitMicroUsd),
    tokens: goal.limitTokens === null ? null : Number(goal.limitTokens),
    timeMs: Number(goal.limitTimeMs),
    turns: goal.limitTurns,
    calls: goal.limitCalls,
  };
}

/** What has been settled. A call under way counts once it ends, and a void one never. */
export async function readSpend(db: Transaction, goal: GoalRow): Promise<Spend> {
  return (await totalsOfGoal(db, goal)).spent;
}

export async function totalsOfGoal(
  db: Transaction,
  goal: GoalRow,
): Promise<{ spent: Spend; reserved: Amount }> {
  const [totals] = await readTotals(db, [goal.id]);
  const reserved = {
    microUsd: Number(totals?.reservedCost ?? 0),
    tokens: Number(totals?.reservedTokens ?? 0),
  };
  return { spent: spendOf(goal, totals), reserved };
}

/** By Goal id, in one query. */
export async function readSpends(db: Transaction, goals: GoalRow[]): Promise<Map<string, Spend>> {
  const rows = await readTotals(
    db,
    goals.map((goal) => goal.id),
  );
  const totals = new Map(rows.map((row) => [row.id, row]));
  return new Map(goals.map((goal) => [goal.id, spendOf(goal, totals.get(goal.id))]));
}

/** By turn, of those that called a model. */
export async function readTurnCosts(
  db: Transaction,
  goalId: string,
): Promise<{ turn: number; microUsd: number }[]> {
  const sums = await db.reservation.groupBy({
    by: ['turn'],
    where: { goalId, status: { in: ['settled', 'estimated'] } },
    _sum: { costMicroUsd: true },
    orderBy: { turn: 'asc' },
  });
  return sums.map(({ turn, _sum }) => ({ turn, microUsd: Number(_sum.costMicroUsd ?? 0) }));
}

interface Totals {
  id: string;
  turns: bigint;
  calls: bigint | null;
  modelCalls: bigint;
  cost: bigint | null;
  tokens: bigint | null;
  estimated: bigint | null;
  overrun: bigint | null;
  reservedCost: bigint | null;
  reservedTokens: bigint | null;
}

/** An open reservation has no cost and no tokens yet. */
function readTotals(db: Transaction, goalIds: string[]): Promise<Totals[]> {
  return db.$queryRaw<Totals[]>`
    SELECT g.id,
      (SELECT count(*) FROM "Turn" t WHERE t."goalId" = g.id AND t.attempt > 0 AND NOT t.continues) AS turns,
      (SELECT sum(calls) FROM "Spending" s WHERE s."goalId" = g.id)::bigint AS calls,
      count(r.id) FILTER (WHERE r.status <> 'open') AS "modelCalls",
      sum(r."costMicroUsd")::bigint AS cost,
      sum(r.tokens)::bigint AS tokens,
      (sum(r."costMicroUsd") FILTER (WHERE r.status = 'estimated'))::bigint AS estimated,
      sum(greatest(r."costMicroUsd" - r."reservedMicroUsd", 0))::bigint AS overrun,
      (sum(r."reservedMicroUsd") FILTER (WHERE r.status = 'open'))::bigint AS "reservedCost",
      (sum(r."reservedTokens") FILTER (WHERE r.status = 'open'))::bigint AS "reservedTokens"
    FROM "Goal" g
    LEFT JOIN "Reservation" r ON r."goalId" = g.id AND r.status <> 'void'
    WHERE g.id = ANY(${goalIds}::text[])
    GROUP BY g.id`;
}

function spendOf(goal: GoalRow, totals: Totals | undefined): Spend {
  return {
    microUsd: Number(totals?.cost ?? 0),
    tokens: Number(totals?.tokens ?? 0),
    timeMs: Number(goal.spentTimeMs),
    turns: Number(totals?.turns ?? 0),
    calls: Number(totals?.calls ?? 0),
    modelCalls: Number(totals?.modelCalls ?? 0),
    estimatedMicroUsd: Number(totals?.estimated ?? 0),
    overrunMicroUsd: Number(totals?.overrun ?? 0),
    unmetered: goal.unmetered,
  };
}
