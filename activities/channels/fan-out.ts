import type { Transaction } from '@countersign/prisma/client';
import { eventsOf } from '@countersign/workflows/protocol/channel';
import { Notice, StoredNotice } from '@countersign/workflows/protocol/notice';
import { projectThatHears } from './announce';
import { audienceOf } from './audience';
import type { Post } from './post';
import { addressesOf, fixedRecipientsOf, queueDeliveries } from './queue';
import { readChannels } from './read-channels';

const batchSize = 100;
const setAsideMs = 60_000;

/** Turns announcements into deliveries, each once. Answers whether more may be waiting. */
export async function fanOut({ db, log }: Pick<Post, 'db' | 'log'>): Promise<boolean> {
  const due = await db.announcement.findMany({
    where: { availableAt: { lte: new Date() } },
    orderBy: { createdAt: 'asc' },
    take: batchSize,
  });
  for (const { id, content } of due) {
    try {
      await db.$transaction(async (tx) => {
        // Of several workers, the one whose delete finds the row does the work.
        const { count } = await tx.announcement.deleteMany({ where: { id } });
        if (count > 0) await address(tx, id, Notice.parse(StoredNotice.parse(content).notice));
      });
    } catch (err) {
      log.warn({ err, notice: id }, 'could not address a notice, and will try again');
      const availableAt = new Date(Date.now() + setAsideMs);
      await db.announcement.updateMany({ where: { id }, data: { availableAt } });
    }
  }
  return due.length === batchSize;
}

async function address(tx: Transaction, id: string, notice: Notice): Promise<void> {
  const all = await readChannels(tx, projectThatHears(notice.project));
  const channels = all.filter((channel) => eventsOf(channel).some((type) => type === notice.type));
  const isPersonal = channels.some((channel) => !fixedRecipientsOf(channel));
  const people = isPersonal ? await audienceOf(tx, notice) : [];
  const addresses = channels.flatMap((channel) => addressesOf(channel, people));
  await queueDeliveries(tx, keyOf(notice) ?? id, notice, addresses);
}

/** What can happen only once is keyed by what it is. */
function keyOf(notice: Notice): string | null {
  if (notice.type === 'goal.closed') return `${notice.type}/${notice.goalId}/${notice.run}`;
  if (notice.type === 'gate.opened' || notice.type === 'gate.decided') {
    return `${notice.type}/${notice.gateId}`;
  }
  return null;
}
