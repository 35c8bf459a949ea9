import { randomUUID } from 'node:crypto';
import type { Database } from '@countersign/prisma/client';

// A worker that dies while sending delays that one recipient by this much.
const leaseMs = 20_000;
const renewEveryMs = 4000;

export interface Lease {
  id: string;
  holder: string;
}

/** Leases the lane that has waited longest with something due; `null` if there is none. */
export async function claimLane(db: Database): Promise<Lease | null> {
  const now = new Date();
  const [lease] = await db.$queryRaw<Lease[]>`
    UPDATE "Lane" SET holder = ${randomUUID()}, "availableAt" = ${new Date(now.getTime() + leaseMs)}
    WHERE id = (
      SELECT id FROM "Lane" WHERE "availableAt" <= ${now} AND id IN (
        SELECT "laneId" FROM "Delivery" WHERE status = 'pending' AND "availableAt" <= ${now})
      ORDER BY "availableAt" LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id, holder`;
  return lease ?? null;
}

/** Keeps the lease while `work` runs. A lease that `work` has not released runs out by itself. */
export async function holdLane(
  db: Database,
  lease: Lease,
  work: () => Promise<void>,
): Promise<void> {
  const timer = setInterval(() => {
    const data = { availableAt: new Date(Date.now() + leaseMs) };
    // If this fails, the worst is a message sent twice, which delivery allows for.
    db.lane.updateMany({ where: lease, data }).catch(() => {});
  }, renewEveryMs);
  try {
    await work();
  } finally {
    clearInterval(timer);
  }
}
