import type { Prisma, Transaction } from '@countersign/prisma/client';
import { eventsOf, Medium, mediumOf } from '@countersign/workflows/protocol/channel';
import {
  type ChannelView,
  type DeliveryFilter,
  DeliveryStatus,
  type DeliveryView,
} from '@countersign/workflows/protocol/delivery';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Carried, StoredNotice } from '@countersign/workflows/protocol/notice';
import { type Actor, projectsWith, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { type Caller, requireRight } from '../people/actor';
import { gateUrl, goalUrl, roundUrl } from '../service/links';
import { fixedRecipientsOf } from './queue';
import { readChannels } from './read-channels';

export const failing: Prisma.DeliveryWhereInput = {
  OR: [{ status: 'failed' }, { status: 'pending', detail: { not: null } }],
};

/** The newest first. */
export function listDeliveries(
  { db, actor }: Caller,
  filter: DeliveryFilter,
): Promise<DeliveryView[]> {
  const { project, channel, status, offset, limit } = filter;
  const where = {
    ...administeredBy(actor, project),
    channel,
    status,
    ...(filter.failing && failing),
  };
  return findDeliveries(db, { where, skip: offset, take: limit });
}

export async function showDelivery({ db, actor }: Caller, id: string): Promise<DeliveryView> {
  const [found] = await findDeliveries(db, { where: { ...administeredBy(actor), id } });
  if (found) return found;
  const message = `There is no delivery ${id}. See those there are with: countersign delivery list`;
  throw new CountersignError('not_found', message);
}

/** Each channel that the caller administers, and how it fares. */
export async function listChannels({ db, actor }: Caller): Promise<ChannelView[]> {
  const projects = await db.definition.findMany({
    where: { ...administeredBy(actor), kind: 'channel' },
    distinct: 'project',
    orderBy: { project: 'asc' },
  });
  const views: ChannelView[] = [];
  for (const { project } of projects) {
    for (const channel of await readChannels(db, project)) {
      const where = { project, channel: channel.name };
      const sent = await db.delivery.aggregate({
        where: { ...where, status: 'sent' },
        _max: { endedAt: true },
      });
      views.push({
        project,
        name: channel.name,
        medium: mediumOf(channel),
        recipients: fixedRecipientsOf(channel),
        events: eventsOf(channel),
        failing: await db.delivery.count({ where: { ...where, ...failing } }),
        lastSentAt: sent._max.endedAt?.toISOString() ?? null,
      });
    }
  }
  return views;
}

/** Deliveries name people's addresses and the errors of servers, so they are for admins. */
export function administeredBy(actor: Actor, project?: string): { project?: { in: string[] } } {
  const reason = whyNotAnyAdmin(actor);
  if (reason) throw new CountersignError('forbidden', reason);
  if (project) requireRight(actor, 'administer', project);
  const projects = project ? [project] : projectsWith(actor, 'administer');
  return projects ? { project: { in: projects } } : {};
}

export async function findDeliveries(
  db: Transaction,
  query: Pick<Prisma.DeliveryFindManyArgs, 'where' | 'skip' | 'take'>,
): Promise<DeliveryView[]> {
  const rows = await db.delivery.findMany({
    ...query,
    include: { lane: true },
    orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
  });
  return rows.map((row) => {
    const { id, project, channel, recipient, attempts, lane } = row;
    const { notice } = StoredNotice.parse(row.content);
    const status = DeliveryStatus.parse(row.status);
    const next = !lane.holder && lane.availableAt > row.availableAt ? lane : row;
    return {
      ...{ id, project, channel, recipient, attempts, status },
      medium: Medium.parse(row.medium),
      event: row.cardId ? 'card.updated' : notice.type,
      path: pathOf(notice),
      error: status === 'skipped' ? null : row.detail,
      reason: status === 'skipped' ? row.detail : null,
      createdAt: row.createdAt.toISOString(),
      nextAttemptAt: status === 'pending' ? next.availableAt.toISOString() : null,
      endedAt: row.endedAt?.toISOString() ?? null,
    };
  });
}

function pathOf(notice: Carried): string {
  if ('roundId' in notice) return roundUrl('', notice.roundId);
  if ('gateId' in notice) return gateUrl('', notice.gateId);
  if ('goalId' in notice) return goalUrl('', notice.goalId);
  return 'path' in notice ? notice.path : '/admin/channels';
}
