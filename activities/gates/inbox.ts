import { Gate } from '@countersign/workflows/protocol/gate';
import type { GateNarrowing, InboxPlace } from '@countersign/workflows/protocol/inbox';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { z } from 'zod';
import { getObjects } from '../ledger/blobs';
import type { Caller } from '../people/actor';
import { readStanding, stillNeeded } from './standing';

export interface InboxFilter extends GateNarrowing {
  /** The gates that are snoozed, in place of those that are not. */
  snoozed?: boolean;
}

interface Entry {
  id: string;
  deadlineMs: number;
}

/** Open gates that ask the same people, for the same requester, and have the same votes. */
const Alike = z.object({
  sample: z.string(),
  hasVotes: z.boolean(),
  gates: z.array(z.tuple([z.string(), z.number()])),
});
type Alike = z.infer<typeof Alike>;

function byUrgency(one: Entry, other: Entry): number {
  return one.deadlineMs - other.deadlineMs || Number(one.id > other.id) - Number(one.id < other.id);
}

/** A search means LIKE's wildcards literally. */
export function literally(search = ''): string {
  return search.trim().replace(/[\\%_]/g, '\\$&');
}

async function groupOpenGates({ db, actor }: Caller, filter: InboxFilter): Promise<Alike[]> {
  const { kind = '', project = '', snoozed = false } = filter;
  const projects = projectsWith(actor, 'vote');
  const pattern = `%${literally(filter.search)}%`;
  const rows = await db.$queryRaw`
    SELECT min(g.id) AS sample, v.votes IS NOT NULL AS "hasVotes",
      json_agg(json_build_array(g.id, round(date_part('epoch', g."expiresAt") * 1000))) AS gates
    FROM "Gate" g LEFT JOIN (
      SELECT "gateId", array_agg(("userId", verb, choice, groups)::text ORDER BY "userId") AS votes
      FROM "Vote" WHERE "gateId" IN (SELECT id FROM "Gate" WHERE status = 'open')
      GROUP BY "gateId"
    ) v ON v."gateId" = g.id
    WHERE g.status = 'open'
      AND (${projects === undefined} OR g.project = ANY(${projects ?? []}::text[]))
      AND ${project} IN ('', g.project) AND ${kind} IN ('', g.kind)
      AND (${pattern} = '%%' OR g.title ILIKE ${pattern} OR g."goalId" LIKE ${pattern})
      AND ${snoozed} = (g.id IN (
        SELECT "gateId" FROM "Snooze" WHERE "userId" = ${actor.person.id} AND until > now()))
    GROUP BY g.project, coalesce(g.panel, g.id), g.escalated, v.votes`;
  return z.array(Alike).parse(rows);
}

/**
 * The gates that the caller's vote would move, nearest deadline first. SQL cannot tell which they
 * are, so it groups the gates that are alike, and the rules are asked about one of each group.
 */
export async function readInbox(caller: Caller, filter: InboxFilter): Promise<Entry[]> {
  const { db, actor } = caller;
  const groups = new Map((await groupOpenGates(caller, filter)).map((one) => [one.sample, one]));
  const samples = await db.gate.findMany({ where: { id: { in: [...groups.keys()] } } });
  const decidable: Alike[] = [];
  for (const [row, gate] of await getObjects(db, samples, (row) => row.content, Gate)) {
    const group = groups.get(row.id);
    if (!group) continue;
    const standing = await readStanding(db, row, gate, group.hasVotes ? undefined : []);
    if (stillNeeded(standing, [actor]).length > 0) decidable.push(group);
  }
  return decidable
    .flatMap(({ gates }) => gates.map(([id, deadlineMs]) => ({ id, deadlineMs })))
    .sort(byUrgency);
}

/** How many gates wait for the caller, and which stand next to `at`, even once that has left. */
export async function placeInInbox(
  caller: Caller,
  { at, ...filter }: InboxFilter & { at?: string },
): Promise<InboxPlace> {
  const { db, actor } = caller;
  const entries = await readInbox(caller, filter);
  const readable = projectsWith(actor, 'read');
  const where = { id: at, project: readable && { in: readable } };
  const row = at ? await db.gate.findFirst({ where }) : null;
  const here = { id: row?.id ?? '', deadlineMs: row?.expiresAt.getTime() ?? 0 };
  const others = entries.filter(({ id }) => id !== here.id);
  const before = others.filter((entry) => byUrgency(entry, here) < 0);
  return {
    count: entries.length,
    place: others.length < entries.length ? before.length + 1 : null,
    previous: before.at(-1)?.id ?? null,
    next: (others[before.length] ?? others[0])?.id ?? null,
  };
}
