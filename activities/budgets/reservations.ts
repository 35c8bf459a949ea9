import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import {
  type Allowance,
  type Amount,
  type Ask,
  allow,
  type Grant,
  type Room,
  roomLeft,
} from '@countersign/workflows/rules/budget';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { newId } from '../service/ids';
import { budgetOf } from './spend';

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

export function reserve(db: Database, request: ReservationRequest): Promise<ReserveResult> {
  const { lease, agent, model, ask } = request;
  return withGoal(db, lease.goalId, async (tx, goal): Promise<ReserveResult> => {
    if (!(await holdsLease(tx, lease))) return { kind: 'fenced' };
    const allowance = allow(await readRoom(tx, goal), ask);
    if (allowance.kind !== 'grant') return allowance;
    const id = newId('call');
    await tx.reservation.create({
      data: {
        id,
        goalId: goal.id,
        turn: lease.turn,
        attempt: lease.attempt,
        agent,
        model,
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
  await withGoal(db, reservation.goalId, (tx) =>
    tx.reservation.updateMany({
      where: { id: reservation.id, status: 'open' },
      data: {
        status: settlement.status,
        costMicroUsd: cost.microUsd,
        tokens: cost.tokens,
        settledAt: new Date(),
      },
    }),
  );
}

/** Settles open reservations at their worst case, and counts them. Hold the Goal's lock. */
export function settleAbandoned(
  tx: Transaction,
  where: { goalId: string; turn?: number },
): Promise<number> {
  const turn = where.turn ?? null;
  return tx.$executeRaw`
    UPDATE "Reservation"
    SET status = 'estimated', "costMicroUsd" = "reservedMicroUsd", tokens = "reservedTokens",
      "settledAt" = now()
    WHERE "goalId" = ${where.goalId} AND status = 'open' AND (${turn}::int IS NULL OR turn = ${turn})`;
}

export async function holdsLease(db: Transaction, lease: Lease): Promise<boolean> {
  const { goalId, turn, attempt } = lease;
  const held = await db.turn.count({
    where: { goalId, number: turn, attempt, status: 'running', goal: { stop: null } },
  });
  return held > 0;
}

function costOf(reservation: Reservation, settlement: Settlement): Amount {
  if (settlement.status === 'settled') return settlement.cost;
  return settlement.status === 'estimated' ? reservation.reserve : { microUsd: 0, tokens: 0 };
}

async function readRoom(tx: Transaction, goal: GoalRow): Promise<Room> {
  const groups = await tx.reservation.groupBy({
    by: ['status'],
    where: { goalId: goal.id },
    _sum: { costMicroUsd: true, tokens: true, reservedMicroUsd: true, reservedTokens: true },
  });
  const open = groups.find((group) => group.status === 'open')?._sum;
  const settled = {
    microUsd: groups.reduce((sum, group) => sum + Number(group._sum.costMicroUsd), 0),
    tokens: groups.reduce((sum, group) => sum + Number(group._sum.tokens), 0),
  };
  return roomLeft(budgetOf(goal), settled, {
    microUsd: Number(open?.reservedMicroUsd ?? 0),
    tokens: Number(open?.reservedTokens ?? 0),
  });
}
