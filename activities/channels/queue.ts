import type { Transaction } from '@countersign/prisma/client';
import { type Channel, type Medium, mediumOf } from '@countersign/workflows/protocol/channel';
import type { Carried, StoredNotice } from '@countersign/workflows/protocol/notice';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { newId } from '../service/ids';

export interface Address {
  project: string;
  channel: string;
  medium: Medium;
  recipient: string;
  userId?: string;
  cardId?: string;
}

/** Where a channel sends a notice that concerns `people`. */
export function addressesOf(channel: Channel, people: Person[]): Address[] {
  const from = { project: channel.project, channel: channel.name, medium: mediumOf(channel) };
  const fixed = fixedRecipientsOf(channel);
  if (fixed) return fixed.map((recipient) => ({ ...from, recipient }));
  return people.map(({ id, email }) => ({ ...from, recipient: email, userId: id }));
}

/** `null` for a channel that writes to whoever is concerned. */
export function fixedRecipientsOf({ webhook, email, slack }: Channel): string[] | null {
  // The rest of a webhook's address often holds a token.
  if (webhook) return [new URL(webhook.url).host];
  return email?.to ?? (slack?.channel ? [slack.channel] : null);
}

/** Adds a delivery for each address that has none under this key, and answers their ids. */
export async function queueDeliveries(
  tx: Transaction,
  key: string,
  notice: Carried,
  addresses: Address[],
): Promise<string[]> {
  const content: StoredNotice = { version: 1, notice };
  const rows = addresses
    .map((address) => ({
      id: newId('msg'),
      key,
      content,
      laneId: laneOf(address, notice),
      ...address,
    }))
    // One order for every worker, so that two which add the same lanes cannot deadlock.
    .sort((a, b) => a.laneId.localeCompare(b.laneId));
  const lanes = rows.map(({ laneId }) => ({ id: laneId }));
  await tx.lane.createMany({ data: lanes, skipDuplicates: true });
  await tx.delivery.createMany({ data: rows, skipDuplicates: true });
  return rows.map(({ id }) => id);
}

/** Tests and card updates have lanes of their own, so that no interval holds them back. */
function laneOf({ project, channel, medium, recipient, cardId }: Address, notice: Carried): string {
  const purpose = cardId ? 'cards' : notice.type === 'channel.test' ? 'tests' : 'notices';
  return [project, channel, medium, purpose, recipient].join('/');
}
