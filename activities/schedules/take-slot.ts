import type { Database } from '@countersign/prisma/client';
import {
  type Due,
  dueSlots,
  MOST_MISSED_COUNTED,
  nextSlot,
} from '@countersign/workflows/rules/slots';
import { fireTrigger } from '../playbooks/fire-trigger';
import { askRound } from '../watches/rounds/ask-round';
import { type DeclaredSchedule, findSchedule } from './declared-schedules';
import { recordSkippedRound } from './skipped-round';

/**
 * Starts the latest slot that is due, and records any before it as one skip. It goes by the clock
 * and not by what woke it, so it may be woken late, twice or for nothing.
 */
export async function takeSlot(db: Database, id: string, nowMs: number): Promise<void> {
  const schedule = await findSchedule(db, id);
  const row =
    schedule && (await db.schedule.findUnique({ where: { id, timing: schedule.digest } }));
  if (!schedule || !row) return;
  const due = dueSlots(schedule.timing, row.through.getTime(), nowMs);
  if (!due) return;
  if (due.missed) await fire(db, schedule, due.missed.lastMs, whyMissed(due.missed));
  await fire(db, schedule, due.latestMs);
  // Last, so that a crash loses no slot. Each slot's key keeps it from starting twice.
  const through = new Date(due.latestMs);
  const dueMs = nextSlot(schedule.timing, due.latestMs);
  await db.schedule.updateMany({
    where: { id, timing: schedule.digest, through: { lt: through } },
    data: { through, dueAt: dueMs === null ? null : new Date(dueMs) },
  });
}

async function fire(
  db: Database,
  { project, name, trigger }: DeclaredSchedule,
  slotMs: number,
  skip?: string,
): Promise<void> {
  const slot = new Date(slotMs).toISOString();
  if (trigger !== null) {
    const key = `cron/${trigger}/${slot}`;
    const cause = { kind: 'cron', slot } as const;
    await fireTrigger(db, { project, name, triggers: [trigger], key, cause, skip });
    return;
  }
  const ask = { project, name, key: `slot/${slot}` };
  await db.$transaction(async (tx) => {
    if (skip) await recordSkippedRound(tx, { ...ask, reason: skip });
    else await askRound(tx, { ...ask, trigger: 'schedule' });
  });
}

function whyMissed({ firstMs, lastMs, count }: NonNullable<Due['missed']>): string {
  const [first, last] = [firstMs, lastMs].map((ms) =>
    new Date(ms).toISOString().replace('.000', ''),
  );
  const many = count > MOST_MISSED_COUNTED ? `More than ${MOST_MISSED_COUNTED}` : count;
  const slots =
    count === 1 ? `The slot at ${first} was` : `${many} slots, from ${first} to ${last}, were`;
  return `${slots} missed while the service was down or behind. Only the latest slot is run.`;
}
