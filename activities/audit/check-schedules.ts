import type { Prisma, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { ADMIN_CHAIN } from '../ledger/chain';
import { type DeclaredSchedule, declaredSchedules } from '../schedules/declared-schedules';
import type { Findings } from './findings';

/** How late a worker may be, as during a restart. */
const graceMs = 2 * 60_000;

type Stored = Prisma.ScheduleGetPayload<object>;

/** The console cannot ask Temporal, so this goes by what the workers last saw there. */
export async function checkSchedules(
  db: Transaction,
  findings: Findings,
  nowMs: number,
): Promise<void> {
  const declared = await declaredSchedules(db).catch((error: unknown) => {
    if (!(error instanceof CountersignError)) throw error;
    findings.fail(
      'schedules',
      `The schedules cannot be read from their definitions. ${error.message}`,
    );
  });
  if (!declared) return;
  const stored = new Map((await db.schedule.findMany()).map((row) => [row.id, row]));
  for (const schedule of declared) {
    const found = stored.get(schedule.id);
    const row = found?.timing === schedule.digest ? found : undefined;
    stored.delete(schedule.id);
    const fault = faultOf(schedule, row, nowMs);
    if (fault) findings.fail('schedules', `The schedule ${schedule.id} ${fault}.`);
    else if (row?.seenAt) findings.ran('schedules');
    else findings.unverified(`The schedule ${schedule.id} is new, and no worker has made it yet.`);
  }
  const isChanging = stored.size > 0 && (await changedSince(db, nowMs - graceMs));
  for (const id of stored.keys()) {
    const stray = `The schedule ${id} exists, but no definition declares it`;
    if (isChanging) findings.unverified(`${stray}. A running worker removes it within seconds.`);
    else findings.fail('schedules', `${stray}.`);
  }
}

function faultOf(
  { appliedAt }: DeclaredSchedule,
  row: Stored | undefined,
  nowMs: number,
): string | null {
  const isPast = (time: Date | null): boolean => time !== null && time.getTime() + graceMs < nowMs;
  if (row?.problem) return `could not be kept in Temporal: ${row.problem}`;
  if (!row?.seenAt) return isPast(appliedAt) ? 'is declared, but no worker has made it' : null;
  if (isPast(row.lookBy)) {
    return `was last seen in Temporal at ${row.seenAt.toISOString()}. See whether it and a worker run`;
  }
  return isPast(row.dueAt) ? `was due at ${row.dueAt?.toISOString()}, and has not run` : null;
}

async function changedSince(db: Transaction, sinceMs: number): Promise<boolean> {
  const where = {
    chain: ADMIN_CHAIN,
    type: { startsWith: 'definition.' },
    at: { gt: new Date(sinceMs) },
  };
  return (await db.ledgerEntry.count({ where })) > 0;
}
