import type { DeliveryRow, Transaction } from '@countersign/prisma/client';
import type { RoundNotice } from '@countersign/workflows/protocol/notice';
import type { Act, Execution } from '@countersign/workflows/protocol/round';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import { captionOf } from '@countersign/workflows/rules/watch/caption';
import { audienceOf } from '../../channels/audience';
import { addressesOf, fixedRecipientsOf, queueDeliveries } from '../../channels/queue';
import { readChannels } from '../../channels/read-channels';
import { wakeWorkers } from '../../outbox/wake-workers';
import type { Round } from './round-state';

export type Message = Exclude<Act, { kind: 'advise' }>;

const MOST_ITEMS = 1000;
const LONGEST_TITLE = 120;

/**
 * Hands a message to the notifier, under a key that is the same in every Round. One that it has is
 * not queued twice, and one that it gave up on is tried again. Answers why not, if it cannot.
 */
export async function queueMessage(
  tx: Transaction,
  round: Round,
  act: Message,
): Promise<string | null> {
  const channel = (await readChannels(tx, round.project)).find(({ name }) => name === act.channel);
  if (!channel) return `There is no channel "${act.channel}".`;
  const notice = await noticeOf(tx, round, act);
  const addresses = addressesOf(
    channel,
    fixedRecipientsOf(channel) ? [] : await audienceOf(tx, notice),
  );
  if (addresses.length === 0) return `The channel "${act.channel}" has nobody to write to.`;
  const key = keyOf(round, act.key);
  const earlier = await deliveriesOf(tx, round, [act.key]);
  if (earlier.some(({ status }) => status === 'sent')) return null;
  // A webhook's rows follow it to a new address, so another row would be a second report.
  if (!earlier.some(({ medium }) => medium === 'webhook' && channel.webhook)) {
    await queueDeliveries(tx, key, notice, addresses);
  }
  const [ids, now] = [earlier.map(({ id }) => id), new Date()];
  await tx.delivery.updateMany({
    where: { id: { in: ids }, status: { in: ['failed', 'skipped'] } },
    data: {
      status: 'pending',
      attempts: 0,
      detail: null,
      queuedAt: now,
      availableAt: now,
      endedAt: null,
    },
  });
  await wakeWorkers(tx);
  return null;
}

export function deliveriesOf(
  db: Transaction,
  round: Round,
  keys: string[],
): Promise<DeliveryRow[]> {
  return db.delivery.findMany({
    where: { project: round.project, key: { in: keys.map((key) => keyOf(round, key)) } },
  });
}

/** It is confirmed once the far side has taken it for one recipient. `null` if it was never queued. */
export function outcomeOf(
  round: Round,
  key: string,
  all: DeliveryRow[],
): Pick<Execution, 'status' | 'detail'> | null {
  const rows = all.filter((row) => row.key === keyOf(round, key));
  const sent = rows.filter(({ status }) => status === 'sent').length;
  if (sent > 0) {
    const detail =
      rows.length > 1 ? `Delivered to ${sent} of ${rows.length} recipients so far.` : 'Delivered.';
    return { status: 'confirmed', detail };
  }
  if (rows.length === 0) return null;
  return {
    status: 'unverified',
    detail: rows.find(({ detail }) => detail)?.detail ?? 'It waits for its turn in the channel.',
  };
}

function keyOf({ watchId }: Round, key: string): string {
  return `${watchId}/${key}`;
}

async function noticeOf(tx: Transaction, round: Round, act: Message): Promise<RoundNotice> {
  const { id: roundId, project, name: watch } = round;
  const about = { project, watch, roundId };
  if (act.kind === 'alarm') return { type: 'watch.alarm', ...about, text: act.text };
  const listed = act.items.slice(0, MOST_ITEMS);
  const titles = await titlesOf(
    tx,
    round,
    listed.map(({ object }) => object),
  );
  const items = listed.map((item) => ({ ...item, title: titles.get(item.object) ?? null }));
  const type = act.kind === 'digest' ? 'watch.digest' : 'watch.reported';
  return { type, ...about, items, more: act.items.length - items.length };
}

async function titlesOf(
  tx: Transaction,
  { watchId }: Round,
  objects: string[],
): Promise<Map<string, string | null>> {
  const where = { watchId: watchId ?? '', object: { in: objects } };
  const rows = await tx.watchObject.findMany({ where });
  return new Map(
    rows.map(({ object, state }) => [
      object,
      captionOf(ObjectState.parse(state).facts, LONGEST_TITLE),
    ]),
  );
}
