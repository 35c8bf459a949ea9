import { setTimeout as sleep } from 'node:timers/promises';
import type { Transaction } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import { workOf } from '@countersign/workflows/rules/budget-scope';
import { chargeTime } from '../budgets/work-charges';
import { findGoal, withGoal } from '../goals/lock-goal';
import { mustStop } from '../goals/stop-goal';
import { pauseOn } from '../pause/paused';
import type { Dependencies } from '../service/dependencies';

export type Interruption =
  /** The Goal was cancelled, its deadline passed, or the turn is too late for its barrier. */
  | { kind: 'stopped' }
  /** The worker is shutting down, or another attempt has taken over. */
  | { kind: 'lost' }
  | { kind: 'paused' }
  | { kind: 'exhausted'; shortfall: Shortfall };

/** A stretch of working time. It is charged as it passes, so a crash loses a second of it at most. */
export interface Shift {
  /** Aborts when the work must stop. */
  signal: AbortSignal;
  interruption(): Interruption | null;
  /** The first reason given stands. */
  interrupt(why: Interruption, graceMs?: number): void;
}

interface ShiftRequest {
  goalId: string;
  /** Whose turn it is. Left out for checks, which a pause lets finish. */
  agent?: string;
  signal: AbortSignal;
  /** Runs with each charge, under the Goal's lock. `false` says that the work is no longer ours. */
  renew?(tx: Transaction): Promise<boolean>;
  /** Asked with each charge too. */
  isLate?(tx: Transaction): Promise<boolean>;
}

const chargeEveryMs = { most: 1000, least: 100 };
// More than can run at once in one Goal: an arena's turns and their trials' checks.
const mostShifts = 32;
const outOfTime: Interruption = { kind: 'exhausted', shortfall: { dimension: 'time', needed: 0 } };
/** An agent that can call no model gets a moment to finish the write that it is in the middle of. */
export const GRACE_MS = 2000;

export async function withShift<T>(
  { db, log }: Pick<Dependencies, 'db' | 'log'>,
  { goalId, agent = '', signal, renew, isLate }: ShiftRequest,
  work: (shift: Shift) => Promise<T>,
): Promise<T> {
  const { limitTimeMs, spentTimeMs } = await findGoal(db, goalId);
  let chargedUntil = performance.now();
  let leftMs = Number(limitTimeMs - spentTimeMs);
  const endsAt = chargedUntil + leftMs;
  const shift = createShift();
  const over = new AbortController();

  async function charge(): Promise<void> {
    const now = performance.now();
    await withGoal(db, goalId, async (tx, goal) => {
      if (mustStop(goal) || (await isLate?.(tx))) shift.interrupt({ kind: 'stopped' });
      if (goal.status === 'closed') return;
      if (renew && !(await renew(tx))) return shift.interrupt({ kind: 'lost' });
      const passedMs = Math.ceil(now - chargedUntil);
      leftMs = Number(goal.limitTimeMs - goal.spentTimeMs) - passedMs;
      const shortfall = await chargeTime(tx, { goal, agent }, passedMs);
      if (shortfall) return shift.interrupt({ kind: 'exhausted', shortfall });
      if (leftMs <= 0) return shift.interrupt(outOfTime);
      if (agent && (await pauseOn(tx, workOf(goal, agent)))) {
        shift.interrupt({ kind: 'paused' }, GRACE_MS);
      }
    });
    chargedUntil = now;
  }

  async function keepCharging(): Promise<void> {
    do {
      // The Goal's other shifts draw on the same time, so each charges more often as it runs out.
      const { most, least } = chargeEveryMs;
      await sleep(Math.min(Math.max(leftMs / mostShifts, least), most), null, over).catch(() => {});
      await charge().catch((err) => log.warn({ err, goalId }, 'could not charge working time'));
    } while (!over.signal.aborted);
  }

  // Apart from the charges, so that time runs out even while the database does not answer.
  async function watchTheClock(): Promise<void> {
    while (performance.now() < endsAt) {
      await sleep(Math.min(endsAt - performance.now(), 3_600_000), null, over);
    }
    shift.interrupt(outOfTime);
  }

  const onAbort = (): void => shift.interrupt({ kind: 'lost' });
  signal.throwIfAborted();
  signal.addEventListener('abort', onAbort, { signal: over.signal });
  watchTheClock().catch(() => {});
  const charging = keepCharging();
  try {
    return await work(shift);
  } finally {
    over.abort();
    await charging;
  }
}

function createShift(): Shift {
  const controller = new AbortController();
  let interruption: Interruption | null = null;
  return {
    signal: controller.signal,
    interruption: () => interruption,
    interrupt(why, graceMs = 0) {
      interruption ??= why;
      if (graceMs === 0) controller.abort();
      else setTimeout(() => controller.abort(), graceMs).unref();
    },
  };
}
