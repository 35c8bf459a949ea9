import type { GateRow, Prisma } from '@countersign/prisma/client';
import { Gate, type GateRequest, GateStatus } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { GateSummary, Paging } from '@countersign/workflows/protocol/views';
import { asksOpenTo, widened } from '@countersign/workflows/rules/approvers';
import { headlineOf } from '@countersign/workflows/rules/gate-wording';
import { type Actor, projectsWith } from '@countersign/workflows/rules/rights';
import { visiblePart } from '../definitions/definition-rights';
import { getObjects } from '../ledger/blobs';
import { type Caller, personOf, type Reader } from '../people/actor';
import { asShown } from '../selection/hidden-authors';
import { gateUrl } from '../service/links';
import { type InboxFilter, literally, readInbox } from './inbox';
import type { Standing } from './standing';

export interface GateFilter extends Paging, InboxFilter {
  /** Closed gates too. */
  all?: boolean;
  /** Those that the caller can decide: the ones not snoozed or, with `snoozed`, the ones that are. */
  mine?: boolean;
}

const withRequester = { goal: { include: { requester: true } } } as const;

/** Open gates come most urgent first. With `all`, the newest come first. */
export async function listGates(caller: Caller, filter: GateFilter): Promise<GateSummary[]> {
  const { all, mine, kind, project, offset, limit } = filter;
  if (mine) {
    const ids = (await readInbox(caller, filter)).slice(offset, offset + limit).map(({ id }) => id);
    const gates = await findGateSummaries(caller, { where: { id: { in: ids } } });
    return gates.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id));
  }
  const projects = projectsWith(caller.actor, 'read');
  const contains = literally(filter.search);
  const where: Prisma.GateWhereInput = {
    status: all ? undefined : 'open',
    kind,
    project: { in: projects, equals: project || undefined },
    ...(contains && {
      OR: [{ title: { contains, mode: 'insensitive' } }, { goalId: { contains } }],
    }),
  };
  const orderBy: Prisma.GateOrderByWithRelationInput[] = [
    all ? { openedAt: 'desc' } : { expiresAt: 'asc' },
    { id: 'asc' },
  ];
  return findGateSummaries(caller, { where, orderBy, skip: offset, take: limit });
}

/** The caller has checked the right to read whatever `query` can find. */
export async function findGateSummaries(
  reader: Reader,
  query: Pick<Prisma.GateFindManyArgs, 'where' | 'orderBy' | 'skip' | 'take'>,
): Promise<GateSummary[]> {
  const { db, actor } = reader;
  const rows = await db.gate.findMany({
    ...query,
    include: { ...withRequester, snoozes: { where: snoozesOf(actor) } },
  });
  const summaries: GateSummary[] = [];
  for (const [row, gate] of await getObjects(db, rows, (row) => row.content, Gate)) {
    const requester = gate.requester ?? requesterOfGoal(row);
    summaries.push(await summaryOf(reader, { row, gate, requester }, row.snoozes[0]));
  }
  return summaries;
}

export function snoozesOf({ person }: Actor): Prisma.SnoozeWhereInput {
  return { userId: person.id, until: { gt: new Date() } };
}

export async function summaryOf(
  { db, actor, publicUrl }: Reader,
  { row, gate: stored, requester }: Pick<Standing, 'row' | 'gate' | 'requester'>,
  snooze?: { until: Date } | null,
): Promise<GateSummary> {
  const gate = await asShown(db, row, stored);
  return {
    id: row.id,
    kind: gate.request.kind,
    goal: row.goalId,
    title: row.title,
    project: row.project,
    digest: row.digest,
    status: GateStatus.parse(row.status),
    url: gateUrl(publicUrl, row.id),
    options: gate.options,
    headline: headlineOf(gate.request),
    request: visibleRequest(actor, row, gate),
    requester,
    openedAt: row.openedAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    closedAt: row.closedAt?.toISOString() ?? null,
    snoozedUntil: snooze?.until.toISOString() ?? null,
  };
}

/** Whoever is asked to sign for a change sees all of it. Others see what `get` would show them. */
function visibleRequest(actor: Actor, row: GateRow, { request, asks }: Gate): GateRequest {
  if (request.kind !== 'change') return request;
  const panel = {
    project: row.project,
    requesterId: request.by,
    asks: widened(asks, row.escalated),
  };
  // An operator can open a suggestion's gate, and its sources are not what is signed for.
  const isAsked = asksOpenTo({ ...actor, borrowed: false }, panel).length > 0;
  if (isAsked && !request.suggestion) return request;
  const changes = request.changes.map(({ before, after, ...change }) => ({
    ...change,
    before: before && visiblePart(actor, before),
    after: after && visiblePart(actor, after),
  }));
  return { ...request, changes };
}

function requesterOfGoal({
  goal,
}: Prisma.GateGetPayload<{ include: typeof withRequester }>): Person {
  if (!goal) throw new Error('A gate with no Goal names its requester');
  return personOf(goal.requester);
}
