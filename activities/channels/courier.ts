import type { Database } from '@countersign/prisma/client';
import { fanOut } from './fan-out';
import { claimLane, holdLane } from './lanes';
import type { Post } from './post';
import { sendLane } from './send-lane';
import { queueCardUpdates } from './slack/card-updates';

const mostLanesAtOnce = 8;
const keptMs = 30 * 86_400_000;

export interface Courier {
  /** Starts on all that is due, and waits for no far side. */
  dispatch(): Promise<void>;
  /** Resolves once what has been started has ended. */
  idle(): Promise<void>;
}

/** Any number may work on one database. `onMore` is called when another `dispatch` is worth it. */
export function createCourier(post: Post, onMore: () => void): Courier {
  const { db, log } = post;
  const sending = new Set<Promise<void>>();
  return {
    async dispatch() {
      if (await fanOut(post)) onMore();
      await queueCardUpdates(db);
      while (sending.size < mostLanesAtOnce) {
        const lease = await claimLane(db);
        if (!lease) return;
        const work: Promise<void> = holdLane(db, lease, () => sendLane(post, lease))
          .catch((err) => log.warn({ err }, 'could not record a delivery, and will try it again'))
          .finally(() => {
            sending.delete(work);
            onMore();
          });
        sending.add(work);
      }
    },
    async idle() {
      await Promise.all(sending);
    },
  };
}

/** Deliveries are a working record. What was decided is in the ledger. */
export async function forgetOldDeliveries(db: Database): Promise<void> {
  const before = { lt: new Date(Date.now() - keptMs) };
  // A Watch learns from the row that its report has gone, so that stays until its next Round.
  await db.$executeRaw`
    DELETE FROM "Delivery" WHERE status <> 'pending' AND "endedAt" < ${before.lt}
    AND (NOT starts_with(key, 'watch_') OR EXISTS (
      SELECT 1 FROM "Round" WHERE "watchId" = split_part("Delivery".key, '/', 1) AND "openedAt" > "endedAt"))`;
  await db.$executeRaw`
    DELETE FROM "SlackCard" card WHERE NOT live AND "createdAt" < ${before.lt}
    AND id NOT IN (SELECT "cardId" FROM "Delivery" WHERE "cardId" IS NOT NULL)`;
}
