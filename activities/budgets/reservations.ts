import type { Database, Transaction } from '@countersign/prisma/client';
import type { Allowance, Amount, Ask, Grant } from '@countersign/workflows/rules/budget';
import { allowUnder } from '@countersign/workflows/rules/budget-caps';
import { workOf } from '@countersign/workflows/rules/budget-scope';
import type { Lease } from '../gateway/gateway';
import { findGoal, withGoal } from '../goals/lock-goal';
import { pauseOn } from '../pause/paused';
import { newId } from '../service/ids';
import { alertOnRefusal, alertOnSpend } from './alerts';
import { capOfGoal, capsOfMember } from './goal-caps';
import { addSpending, amountsOf } from './spending';
import { budgetsOver, lockScopes, standingsOf } from './wider-budgets';

export interface Reservation extends Grant {
  id: string;
  goalId: string;
}

export interface ReservationRequest {
  lease: Lease;
  agent: string;
  model: string;
  ask: Ask;
}

/** `fenced`: the attempt no longer holds its turn, or the Goal is ending. */
export type ReserveResult = Reservation | Exclude<Allowance, Grant> | { kind: 'fenced' };

export type Settlement =
  | { status: 'settled'; cost: Amount }
  /** It may have been billed, and its usage never arrived. */
  | { status: 'estimated' }
  /** The provider clearly did not bill it. */
  | { status: 'void' };

type Survey = Record<'hasPauses' | 'hasBudgets' | 'hasShares', boolean>;

interface Abandoned {
  agent: string;
  createdAt: Date;
  microUsd: bigint;
  tokens: bigint;
}

/** Reserves the call's worst case in every scope that it is in, or in none. */
export function reserve(db: Database, request: ReservationRequest): Promise<ReserveResult> {
  const { lease, agent, model, ask } = request;
  return withGoal(db, lease.goalId, async (tx, goal): Promise<ReserveResult> => {
    const spender = { goal, agent };
    const seen = await survey(tx, lease);
    if (!seen) return { kind: 'fenced' };
    // Held, and not refused: an agent that is refused may give up before its turn is stopped.
    if (seen.hasPauses && (await pauseOn(tx, workOf(goal, agent)))) return { kind: 'wait' };
    const own = [await capOfGoal(tx, goal)];
    if (seen.hasShares) own.push(...(await capsOfMember(tx, spender)));
    const budgets = seen.hasBudgets ? await budgetsOver(tx, spender, ['usd', 'tokens']) : [];
    await lockScopes(tx, budgets);
    const createdAt = new Date();
    const wider = await standingsOf(tx, budgets, createdAt);
    const allowance = allowUnder([...own, ...wider], ask);
    if (allowance.kind === 'refuse') await alertOnRefusal(tx, wider, allowance.shortfall);
    if (allowance.kind !== 'grant') return allowance;
    const id = newId('call');
    await tx.reservation.createMany({
      data: {
        id,
        goalId: goal.id,
        turn: lease.turn,
        attempt: lease.attempt,
        agent,
        model,
        createdAt,
        reservedMicroUsd: allowance.reserve.microUsd,
        reservedTokens: allowance.reserve.tokens,
      },
    });
    return { ...allowance, id, goalId: goal.id };
  });
}

/** Only an open reservation changes, so a figure that a Receipt may hold already stays true. */
export async function settle(
  db: Database,
  reservation: Reservation,
  settlement: Settlement,
): Promise<void> {
  const cost = costOf(reservation, settlement);
  await withGoal(db, reservation.goalId, async (tx, goal) => {
    const [row] = await tx.reservation.updateManyAndReturn({
      where: { id: reservation.id, status: 'open' },
      data: {
        status: settlement.status,
        costMicroUsd: cost.microUsd,
        tokens: cost.tokens,
        settledAt: new Date(),
      },
    });
    if (!row || settlement.status === 'void') return;
    const spender = { goal, agent: row.agent };
    await addSpending(tx, spender, row.createdAt, cost);
    const budgets = await budgetsOver(tx, spender, ['usd', 'tokens']);
    await alertOnSpend(tx, await standingsOf(tx, budgets, row.createdAt));
  });
}

/** Settles open reservations at their worst case, and counts them. Hold the Goal's lock. */
export async function settleAbandoned(
  tx: Transaction,
  where: { goalId: string; turn?: number },
): Promise<number> {
  const turn = where.turn ?? null;
  const rows = await tx.$queryRaw<Abandoned[]>`
    UPDATE "Reservation"
    SET status = 'estimated', "costMicroUsd" = "reservedMicroUsd", tokens = "reservedTokens",
      "settledAt" = now()
    WHERE "goalId" = ${where.goalId} AND status = 'open' AND (${turn}::int IS NULL OR turn = ${turn})
    RETURNING agent, "createdAt", "costMicroUsd" AS "microUsd", tokens`;
  if (rows.length === 0) return 0;
  const goal = await findGoal(tx, where.goalId);
  for (const { agent, createdAt, ...cost } of rows) {
    await addSpending(tx, { goal, agent }, createdAt, amountsOf(cost));
  }
  return rows.length;
}

export async function holdsLease(db: Transaction, lease: Lease): Promise<boolean> {
  return (await survey(db, lease)) !== undefined;
}

/** Which limits are worth a query, since each delays the first token. Nothing, if the lease is lost. */
async function survey(db: Transaction, lease: Lease): Promise<Survey | undefined> {
  const [seen] = await db.$queryRaw<Survey[]>`
    SELECT EXISTS (SELECT FROM "Pause") AS "hasPauses",
      EXISTS (SELECT FROM "Definition" WHERE kind = 'budget') AS "hasBudgets",
      g."limitPerAgent" IS NOT NULL OR EXISTS (SELECT FROM "Allotment" WHERE "goalId" = g.id) AS "hasShares"
    FROM "Turn" t JOIN "Goal" g ON g.id = t."goalId"
    WHERE g.id = ${lease.goalId} AND t.number = ${lease.turn} AND t.attempt = ${lease.attempt}
      AND t.status = 'running' AND g.stop IS NULL`;
  return seen;
}

function costOf(reservation: Reservation, settlement: Settlement): Amount {
  if (settlement.status === 'settled') return settlement.cost;
  return settlement.status === 'estimated' ? reservation.reserve : { microUsd: 0, tokens: 0 };
}
