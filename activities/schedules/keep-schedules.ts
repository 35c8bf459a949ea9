import type { Database } from '@countersign/prisma/client';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { nextSlot } from '@countersign/workflows/rules/slots';
import { digestOf } from '../ledger/digest';
import type { Foundations } from '../service/dependencies';
import { type DeclaredSchedule, declaredSchedules, PIPELINE_KINDS } from './declared-schedules';
import type { Scheduler } from './scheduler';

const overdueMs = 5000;
const retryMs = 5000;

interface Keeping extends Pick<Foundations, 'db' | 'secrets' | 'log'> {
  scheduler: Scheduler;
  /** How often Temporal is searched for drift while no definition changes. */
  compareEveryMs: number;
}

/** A worker's chore, which is two small queries while nothing is amiss. Many workers may do it. */
export function createScheduleKeeper(keeping: Keeping): () => Promise<void> {
  const { db, compareEveryMs } = keeping;
  let compared = { definitions: '', againAtMs: 0 };
  let wakeAtMs = 0;
  return async () => {
    const definitions = await digestOfPipelines(db);
    if (definitions !== compared.definitions || Date.now() >= compared.againAtMs) {
      compared = { definitions, againAtMs: Date.now() + retryMs };
      if (await bringInStep(keeping)) compared.againAtMs = Date.now() + compareEveryMs;
    }
    if (Date.now() < wakeAtMs) return;
    wakeAtMs = Date.now() + overdueMs;
    await wakeOverdue(keeping);
  };
}

async function digestOfPipelines(db: Database): Promise<string> {
  const rows = await db.definition.findMany({ where: { kind: { in: PIPELINE_KINDS } } });
  return digestOf(rows.map(({ digest }) => digest).sort());
}

/** Answers whether all went well. One schedule's trouble holds up no other. */
async function bringInStep(keeping: Keeping): Promise<boolean> {
  const { db, secrets, log, scheduler } = keeping;
  // What exists is read first, so that what another worker adds meanwhile is not taken for a stray.
  const rows = await db.schedule.findMany({ select: { id: true } });
  const strays = new Set([...rows.map(({ id }) => id), ...(await scheduler.list())]);
  let isInStep = true;
  for (const schedule of await declaredSchedules(db)) {
    const { id } = schedule;
    strays.delete(id);
    await keep(keeping, schedule).catch((err) => {
      isInStep = false;
      log.warn({ err, schedule: id }, 'could not keep a schedule in Temporal');
      const problem = secrets.scrub(messageOf(err));
      return db.schedule.updateMany({ where: { id }, data: { problem } });
    });
  }
  for (const id of strays) {
    await scheduler.remove(id);
    await db.schedule.deleteMany({ where: { id } });
  }
  return isInStep;
}

async function keep(keeping: Keeping, schedule: DeclaredSchedule): Promise<void> {
  const { db, log, scheduler, compareEveryMs } = keeping;
  const { id, digest } = schedule;
  await startCounting(db, schedule);
  const { described } = await db.schedule.findUniqueOrThrow({ where: { id } });
  let held = await scheduler.read(id);
  if (held?.writtenFor !== digest || held.digest !== described) {
    if (described)
      log.warn({ schedule: id }, 'a schedule was changed in Temporal, and is put back');
    await scheduler.write(schedule);
    held = await scheduler.read(id);
  }
  if (held?.writtenFor !== digest) throw new Error('Temporal does not show it as it was written');
  const [seenAt, lookBy] = [new Date(), new Date(Date.now() + compareEveryMs)];
  await db.schedule.updateMany({
    where: { id, timing: digest },
    data: { described: held.digest, seenAt, lookBy, problem: null },
  });
}

/** A new timing's slots count from when it was applied, whether or not a worker ran then. */
async function startCounting(db: Database, schedule: DeclaredSchedule): Promise<void> {
  const { id, digest: timing, appliedAt: through } = schedule;
  const dueMs = nextSlot(schedule.timing, through.getTime());
  const dueAt = dueMs === null ? null : new Date(dueMs);
  const data = { timing, through, dueAt, described: null, seenAt: null, lookBy: null };
  await db.schedule.createMany({ data: { id, ...data }, skipDuplicates: true });
  await db.schedule.updateMany({ where: { id, timing: { not: timing } }, data });
}

/** Temporal passes over slots while it is down, and some on the nights when the clocks change. */
async function wakeOverdue({ db, scheduler }: Keeping): Promise<void> {
  const where = { dueAt: { lt: new Date(Date.now() - overdueMs) } };
  for (const { id } of await db.schedule.findMany({ where })) await scheduler.wake(id);
}
