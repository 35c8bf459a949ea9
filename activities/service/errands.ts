import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import { wakeWorkers } from '../outbox/wake-workers';
import type { Log } from './log';

// The console has no secrets, reads no repository and starts no program. What needs those while a
// caller waits is an errand: a row that one worker claims and answers.

export type ErrandKind = 'pack' | 'preflight';

export interface Patience {
  /** How long to wait for a worker to take it up. */
  unclaimedMs: number;
  /** And how long in all, once one has. */
  longestMs: number;
}

/** The CLI waits two minutes for an answer. */
export const LONGEST_ERRAND_MS = 110_000;
const pollMs = 50;
const mostAtOnce = 4;

/** A worker's answer, or how far the errand got without one. */
export async function sendErrand(
  db: Database,
  kind: ErrandKind,
  request: unknown,
  { unclaimedMs, longestMs }: Patience,
): Promise<{ answer: unknown } | { claimed: boolean }> {
  const where = { id: `${kind}/${randomUUID()}` };
  const select = { answer: true, claimedAt: true };
  const began = Date.now();
  let claimed = false;
  await db.packInspection.create({ data: { ...where, request: JSON.stringify(request) } });
  try {
    await wakeWorkers(db);
    do {
      await sleep(pollMs);
      const row = await db.packInspection.findUnique({ where, select });
      if (row?.answer) return { answer: JSON.parse(row.answer) };
      claimed ||= Boolean(row?.claimedAt);
    } while (Date.now() - began < (claimed ? longestMs : unclaimedMs));
  } finally {
    await db.packInspection.deleteMany({ where });
  }
  return { claimed };
}

/** A worker's chore: takes up the errands of one kind. A slow one holds up no other. */
export function takeErrands(
  { db, log }: { db: Database; log: Log },
  kind: ErrandKind,
  answerTo: (request: unknown) => Promise<unknown>,
): () => Promise<void> {
  let running = 0;

  async function answer(id: string, request: string): Promise<void> {
    const data = { answer: JSON.stringify(await answerTo(JSON.parse(request))) };
    await db.packInspection.updateMany({ where: { id }, data });
  }

  return async () => {
    const select = { id: true, createdAt: true, claimedAt: true };
    for (const row of await db.packInspection.findMany({ select, orderBy: { createdAt: 'asc' } })) {
      const { id } = row;
      if (Date.now() - row.createdAt.getTime() > LONGEST_ERRAND_MS) {
        await db.packInspection.deleteMany({ where: { id } });
      }
      if (!id.startsWith(`${kind}/`) || row.claimedAt || running >= mostAtOnce) continue;
      const claim = { where: { id, claimedAt: null }, data: { claimedAt: new Date() } };
      const [claimed] = await db.packInspection.updateManyAndReturn(claim);
      if (!claimed) continue;
      running++;
      void answer(id, claimed.request)
        .catch((err) => log.warn({ err, kind }, 'could not answer an errand'))
        .finally(() => running--);
    }
  };
}
