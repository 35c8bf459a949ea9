import type { DeliveryRow, Transaction } from '@countersign/prisma/client';
import { type Channel, isLoopbackHost } from '@countersign/workflows/protocol/channel';
import { StoredNotice } from '@countersign/workflows/protocol/notice';
import { audienceOf } from './audience';
import { fixedRecipientsOf } from './queue';
import { connectionOf } from './read-channels';

/** Why a delivery, now that its turn has come, is better not sent; `null` if it is to go. */
export async function whyStale(
  db: Transaction,
  row: DeliveryRow,
  channel: Channel | undefined,
): Promise<string | null> {
  if (row.cardId) return null;
  if (!channel) return 'The channel is gone.';
  // A program wants every event, however late, and at whatever address it has moved to.
  if (channel.webhook) return null;
  const fixed = fixedRecipientsOf(channel);
  if (fixed ? !fixed.includes(row.recipient) : !row.userId) {
    return 'The channel no longer has this recipient.';
  }
  const { notice } = StoredNotice.parse(row.content);
  if (notice.type === 'channel.test') return null;
  if ('gateId' in notice && notice.type !== 'gate.decided') {
    const gate = await db.gate.findUniqueOrThrow({ where: { id: notice.gateId } });
    if (gate.status !== 'open') return `The gate was ${gate.status} before its turn.`;
  }
  if (fixed) return null;
  const people = await audienceOf(db, notice);
  if (!people.some(({ id }) => id === row.userId)) {
    return 'They have voted since, or no longer have the right.';
  }
  if (row.recipient.endsWith('@localhost') && !(await mailsLocally(db, channel))) {
    return 'This account has no real address. Add a user who has one, or give the channel a recipient.';
  }
  return null;
}

async function mailsLocally(db: Transaction, channel: Channel): Promise<boolean> {
  const { smtp } = await connectionOf(db, channel);
  return smtp !== undefined && isLoopbackHost(smtp.host);
}
