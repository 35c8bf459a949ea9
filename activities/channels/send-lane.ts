import type { DeliveryRow, Prisma } from '@countersign/prisma/client';
import { type Channel, mediumOf } from '@countersign/workflows/protocol/channel';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { StoredNotice } from '@countersign/workflows/protocol/notice';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { sendEmail } from './email/send-email';
import type { Lease } from './lanes';
import type { Post } from './post';
import { readChannels } from './read-channels';
import { askedWaitMs, nextTry } from './retry';
import { updateCard } from './slack/card-updates';
import { sendSlack } from './slack/send-slack';
import { whyStale } from './stale';
import { sendWebhook } from './webhook/send-webhook';

const mostInOneMessage = 200;
const defaultInterval = '1m';

type Change = [id: string, data: Prisma.DeliveryUpdateManyMutationInput];

/** Sends one message for what waits in a leased lane, records what came of it, and frees the lane. */
export async function sendLane(post: Post, lease: Lease): Promise<void> {
  const { db } = post;
  let rows = await waitingIn(post, lease.id);
  const changes: Change[] = [];
  let restMs = 0;
  try {
    const [first] = rows;
    const channels = first ? await readChannels(db, first.project) : [];
    const channel = channels.find(
      (one) => one.name === first?.channel && mediumOf(one) === first.medium,
    );
    for (const row of rows) {
      const reason = await whyStale(db, row, channel);
      if (reason)
        changes.push([row.id, { status: 'skipped', detail: reason, endedAt: new Date() }]);
    }
    rows = rows.filter((row) => !changes.some(([id]) => id === row.id));
    restMs = await send(post, channel, rows);
    const sent = { status: 'sent', detail: null, endedAt: new Date(), attempts: { increment: 1 } };
    changes.push(...rows.map((row): Change => [row.id, sent]));
  } catch (error) {
    restMs = askedWaitMs(error);
    changes.push(...failuresOf(post, rows, error));
  }
  await db.$transaction(async (tx) => {
    for (const [id, data] of changes) await tx.delivery.updateMany({ where: { id }, data });
    const data = { holder: null, availableAt: new Date(Date.now() + restMs) };
    await tx.lane.updateMany({ where: lease, data });
  });
}

/** For people, all that waits, even what is resting after a failure. Otherwise, one that is due. */
async function waitingIn({ db }: Post, laneId: string): Promise<DeliveryRow[]> {
  const where = { laneId, status: 'pending' };
  const orderBy = { createdAt: 'asc' } as const;
  const due = await db.delivery.findFirst({
    where: { ...where, availableAt: { lte: new Date() } },
    orderBy,
  });
  if (!due) return [];
  if (due.medium === 'webhook' || due.cardId || isTest(due)) return [due];
  return db.delivery.findMany({ where, orderBy, take: mostInOneMessage });
}

/** Answers how long the lane is to rest. */
async function send(
  post: Post,
  channel: Channel | undefined,
  rows: DeliveryRow[],
): Promise<number> {
  const [first] = rows;
  if (!first) return 0;
  if (first.cardId) await updateCard(post, first.cardId);
  else if (channel?.webhook) await sendWebhook(post, channel.name, channel.webhook, first);
  else if (channel) {
    await (channel.email ? sendEmail : sendSlack)(post, channel, first, rows);
    const interval = (channel.email ?? channel.slack)?.interval ?? defaultInterval;
    return isTest(first) ? 0 : durationMs(interval);
  }
  return 0;
}

function failuresOf(
  { secrets, log, timings }: Post,
  rows: DeliveryRow[],
  error: unknown,
): Change[] {
  const now = new Date();
  const detail = visibleLine(secrets.scrub(messageOf(error)), 600);
  log.warn({ deliveries: rows.map(({ id }) => id), channel: rows[0]?.channel }, detail);
  return rows.map((row) => {
    // Whoever asked for a test is waiting to hear.
    const availableAt = isTest(row) ? null : nextTry(row, error, timings, now);
    const next = availableAt ? { availableAt } : { status: 'failed', endedAt: now };
    return [row.id, { detail, attempts: { increment: 1 }, ...next }];
  });
}

function isTest(row: DeliveryRow): boolean {
  return StoredNotice.safeParse(row.content).data?.notice.type === 'channel.test';
}
