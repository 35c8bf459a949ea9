import type { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { wakeWorkers } from '../outbox/wake-workers';
import { type Caller, requireRight } from '../people/actor';
import { newId } from '../service/ids';
import { administeredBy, failing, findDeliveries, showDelivery } from './list-deliveries';
import { addressesOf, queueDeliveries } from './queue';
import { readChannels } from './read-channels';

const mostAtOnce = 500;

/** Queues one delivery again, or those that are failing, each with a new day of retries. */
export async function resendDeliveries(
  caller: Caller,
  which: { id: string } | { channel?: string; project?: string },
): Promise<DeliveryView[]> {
  const { db, actor } = caller;
  const chosen =
    'id' in which
      ? [await showDelivery(caller, which.id)]
      : await findDeliveries(db, {
          where: { ...administeredBy(actor, which.project), channel: which.channel, ...failing },
          take: mostAtOnce,
        });
  const where = { id: { in: chosen.map(({ id }) => id) } };
  await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const now = new Date();
    const afresh = { attempts: 0, detail: null, queuedAt: now, availableAt: now, endedAt: null };
    await tx.delivery.updateMany({ where, data: { status: 'pending', ...afresh } });
    for (const project of new Set(chosen.map((delivery) => delivery.project))) {
      const deliveries = chosen.filter((one) => one.project === project).map(({ id }) => id);
      const content = { version: 1, project, deliveries };
      await recordAdminAct(tx, { type: 'delivery.resent', actor: actor.person.id, content });
    }
    await wakeWorkers(tx);
  });
  return findDeliveries(db, { where });
}

/** Queues a test message. A channel that writes to whoever is concerned writes to the caller. */
export async function testChannel(
  { db, actor }: Caller,
  { project, channel: name }: { project: string; channel: string },
): Promise<DeliveryView[]> {
  requireRight(actor, 'administer', project);
  const channel = (await readChannels(db, project)).find((one) => one.name === name);
  if (!channel) {
    const message = `The project "${project}" has no channel "${name}". See those there are with: countersign get channel`;
    throw new CountersignError('not_found', message);
  }
  const ids = await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const content = { version: 1, project, channel: name };
    await recordAdminAct(tx, { type: 'channel.tested', actor: actor.person.id, content });
    await wakeWorkers(tx);
    const notice = { type: 'channel.test', project, by: actor.person.email } as const;
    return queueDeliveries(tx, newId('test'), notice, addressesOf(channel, [actor.person]));
  });
  return findDeliveries(db, { where: { id: { in: ids } } });
}
