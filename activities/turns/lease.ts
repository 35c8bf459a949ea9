import type { Database, Transaction, TurnRow } from '@countersign/prisma/client';
import { Duty } from '@countersign/workflows/protocol/duty';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Fault } from '@countersign/workflows/protocol/turn';
import type { Exhausted, Held } from '@countersign/workflows/rules/delivery';
import { settleAbandoned } from '../budgets/reservations';
import { chargeTurn } from '../budgets/work-charges';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { sealKernelRecords } from '../kernel/seal-records';
import { record } from '../ledger/chain';
import { admit } from './admission';
import { abandonTurn, whyLate } from './end-turn';
import { LEASE_MS } from './lease-time';

// A turn's row is its lease. Taking it raises `attempt`, which fences off every earlier holder.

// Each attempt may cost money, so a turn that keeps killing its worker must end.
const mostAttempts = 8;

export function leaseIsLive({ status, heartbeatAt }: TurnRow): boolean {
  return status === 'running' && Date.now() - (heartbeatAt?.getTime() ?? 0) < LEASE_MS;
}

export function leaseOf({ goalId, number, attempt }: TurnRow): Lease {
  return { goalId, turn: number, attempt };
}

export function heldBy({
  goalId,
  turn,
  attempt,
}: Lease): Pick<TurnRow, 'goalId' | 'number' | 'attempt' | 'status'> {
  return { goalId, number: turn, attempt, status: 'running' };
}

/** Answers `null` if the turn has ended, as one does that is too late for its barrier. */
export function takeLease(
  db: Database,
  goalId: string,
  number: number,
  unmetered: boolean,
): Promise<TurnRow | Exhausted | Held | null> {
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    const where = { goalId_number: { goalId, number } };
    const row = await tx.turn.findUnique({ where });
    // A budget took it out of line, and that answer was lost. The workflow puts it back and asks.
    if (!row) return { kind: 'held' };
    if (row.status === 'ended') return null;
    if (row.attempt >= mostAttempts) {
      const message = `Turn ${number} was interrupted ${row.attempt} times, so no more is spent on it. See the worker's log.`;
      throw new CountersignError('refused', message);
    }
    if (row.status === 'running') {
      await failAttempt(tx, leaseOf(row), {
        blame: 'system',
        message: `Turn ${number} was interrupted, and starts again.`,
        output: null,
      });
    }
    if (await whyLate(tx, goalId, Duty.parse(row.duty))) {
      await abandonTurn(tx, row);
      return null;
    }
    const obstacle = await admit(tx, goal, row);
    if (obstacle) return obstacle;
    if (row.attempt === 0 && !row.continues) await chargeTurn(tx, { goal, agent: row.agent });
    if (unmetered) await tx.goal.update({ where: { id: goalId }, data: { unmetered } });
    const now = new Date();
    const attempt = row.attempt + 1;
    const startedAt = row.startedAt ?? now;
    return tx.turn.update({
      where,
      data: { status: 'running', attempt, startedAt, heartbeatAt: now },
    });
  });
}

/** Records the fault, settles what the attempt had reserved, and puts the turn back in line. */
export async function failAttempt(
  tx: Transaction,
  lease: Lease,
  fault: Pick<Fault, 'blame' | 'message' | 'output' | 'malformed'>,
): Promise<void> {
  const { goalId, turn, attempt } = lease;
  await sealKernelRecords(tx, goalId, turn);
  const content: Fault = { version: 1, turn, attempt, ...fault };
  await record(tx, goalId, `${turn}/${attempt}`, { type: 'fault.recorded', content });
  await settleAbandoned(tx, { goalId, turn });
  await tx.turn.updateMany({ where: heldBy(lease), data: { status: 'queued' } });
}

/** Ends the turns that are still open, since the Goal or their barrier is closing. */
export async function abandonTurns(tx: Transaction, goalId: string): Promise<void> {
  const where = { goalId, status: { not: 'ended' } };
  for (const row of await tx.turn.findMany({ where, orderBy: { number: 'asc' } })) {
    await abandonTurn(tx, row);
  }
}
