import type { Prisma } from '@countersign/prisma/client';
import { Gate, GateStatus } from '@countersign/workflows/protocol/gate';
import type { GateSummary, Paging } from '@countersign/workflows/protocol/views';
import { headlineOf } from '@countersign/workflows/rules/gate-wording';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { goalsMatching } from '../goals/list-goals';
import { getObjects } from '../ledger/blobs';
import { type Caller, personOf, type Reader } from '../people/actor';
import { gateUrl } from '../service/links';

export interface GateFilter extends Paging {
  /** Closed gates too. */
  all?: boolean;
  /** Those that the caller can decide: the ones not snoozed or, with `snoozed`, the ones that are. */
  mine?: boolean;
  snoozed?: boolean;
}

/** Open gates come most urgent first. With `all`, the newest come first. */
export function listGates(caller: Caller, filter: GateFilter): Promise<GateSummary[]> {
  const { all, mine, snoozed, search, offset, limit } = filter;
  const userId = caller.actor.person.id;
  const asleep = { userId, until: { gt: new Date() } };
  return findGateSummaries(caller, {
    where: {
      status: all ? undefined : 'open',
      goal: goalsMatching(projectsWith(caller.actor, mine ? 'vote' : 'read'), search),
      ...(mine && {
        votes: { none: { userId } },
        snoozes: snoozed ? { some: asleep } : { none: asleep },
      }),
    },
    orderBy: [all ? { openedAt: 'desc' } : { expiresAt: 'asc' }, { id: 'asc' }],
    skip: offset,
    take: limit,
  });
}

/** The caller has checked the right to read whatever `query` can find. */
export async function findGateSummaries(
  { db, actor, publicUrl }: Reader,
  query: Pick<Prisma.GateFindManyArgs, 'where' | 'orderBy' | 'skip' | 'take'>,
): Promise<GateSummary[]> {
  const rows = await db.gate.findMany({
    ...query,
    include: {
      goal: { include: { requester: true } },
      snoozes: { where: { userId: actor.person.id, until: { gt: new Date() } } },
    },
  });
  const gates = await getObjects(db, rows, (row) => row.content, Gate);
  return gates.map(([row, { digest, request }]) => ({
    id: row.id,
    kind: request.kind,
    goal: row.goalId,
    title: row.goal.title,
    project: row.goal.project,
    digest,
    status: GateStatus.parse(row.status),
    url: gateUrl(publicUrl, row.id),
    options: [],
    headline: headlineOf(request),
    request,
    requester: personOf(row.goal.requester),
    openedAt: row.openedAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    closedAt: row.closedAt?.toISOString() ?? null,
    snoozedUntil: row.snoozes[0]?.until.toISOString() ?? null,
  }));
}
