import { Found, type LookupQuery } from '@countersign/workflows/protocol/lookup';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { literally } from '../gates/inbox';
import { findGoalSummaries } from '../goals/list-goals';
import { catalogNow } from '../packs/catalog';
import type { Caller } from '../people/actor';

const MOST_WORDS = 8;
const MOST_CATALOGS = 8;
const LONGEST_SUMMARY = 200;
/** Ids are random, so a shorter word would be found in some by chance. */
const SHORTEST_ID_PART = 6;

interface Sought {
  words: string[];
  /** Those that the caller may read; `undefined` for all. */
  projects: string[] | undefined;
  limit: number;
}

/** A few things of each kind that the caller may read, and that hold every word. */
export async function lookUp(caller: Caller, { query, limit }: LookupQuery): Promise<Found> {
  const words = (query.match(/\S+/g) ?? []).slice(0, MOST_WORDS);
  const projects = words.length === 0 ? [] : projectsWith(caller.actor, 'read');
  const sought = { words, projects, limit };
  const [gates, goals, playbooks, watches, agents, rounds, capabilities] = await Promise.all([
    gatesFor(caller, sought),
    goalsFor(caller, sought),
    namedFor(caller, sought, 'playbook'),
    namedFor(caller, sought, 'watch'),
    namedFor(caller, sought, 'agent'),
    roundsFor(caller, sought),
    capabilitiesFor(caller, sought),
  ]);
  return { gates, goals, playbooks, watches, agents, rounds, capabilities };
}

function holding(word: string): { contains: string; mode: 'insensitive' } {
  return { contains: literally(word), mode: 'insensitive' };
}

function idHolding(word: string): { contains: string } | { in: [] } {
  return word.length < SHORTEST_ID_PART ? { in: [] } : { contains: literally(word.toLowerCase()) };
}

/** By title only the open ones: the others would repeat their Goals. */
async function gatesFor(
  { db }: Caller,
  { words, projects, limit }: Sought,
): Promise<Found['gates']> {
  const rows = await db.gate.findMany({
    where: {
      project: { in: projects },
      AND: words.map((word) => ({
        OR: [
          { id: idHolding(word) },
          { status: 'open', OR: [{ title: holding(word) }, { goalId: idHolding(word) }] },
        ],
      })),
    },
    orderBy: [{ expiresAt: 'asc' }, { id: 'asc' }],
    take: limit,
  });
  return Found.shape.gates.parse(rows);
}

function goalsFor(caller: Caller, { words, projects, limit }: Sought): Promise<Found['goals']> {
  const AND = words.map((word) => ({ OR: [{ id: idHolding(word) }, { title: holding(word) }] }));
  return findGoalSummaries(caller, { where: { project: { in: projects }, AND }, take: limit });
}

function namedFor(
  { db }: Caller,
  { words, projects, limit }: Sought,
  kind: 'playbook' | 'watch' | 'agent',
): Promise<Found['agents']> {
  return db.definition.findMany({
    where: { kind, project: { in: projects }, AND: words.map((word) => ({ name: holding(word) })) },
    select: { project: true, name: true },
    orderBy: [{ name: 'asc' }, { project: 'asc' }],
    take: limit,
  });
}

function roundsFor({ db }: Caller, { words, projects, limit }: Sought): Promise<Found['rounds']> {
  return db.round.findMany({
    where: { project: { in: projects }, AND: words.map((word) => ({ id: idHolding(word) })) },
    select: { id: true, project: true, name: true, number: true },
    orderBy: { askedAt: 'desc' },
    take: limit,
  });
}

/** Not the catalog's own search, which may call an embedding model: this one runs as people type. */
async function capabilitiesFor(
  { db }: Caller,
  { words, projects, limit }: Sought,
): Promise<Found['capabilities']> {
  const withPacks = await db.definition.groupBy({
    by: 'project',
    where: { kind: 'pack', project: { in: projects } },
    orderBy: { project: 'asc' },
    take: MOST_CATALOGS,
  });
  // Any project has the built-in ones.
  const first = projects?.slice(0, 1) ?? [DEFAULT_PROJECT];
  const parts = words.map((word) => word.toLowerCase());
  const holdsAll = (text: string): boolean =>
    parts.every((part) => text.toLowerCase().includes(part));
  const found = new Map<string, Found['capabilities'][number]>();
  for (const project of new Set([...first, ...withPacks.map((row) => row.project)])) {
    for (const { id, profile } of (await catalogNow(db, project)).snapshot.descriptors) {
      if (found.has(id) || !holdsAll(`${id} ${profile.summary}`)) continue;
      found.set(id, {
        project,
        id,
        summary: profile.summary.slice(0, LONGEST_SUMMARY).toWellFormed(),
      });
    }
  }
  return [...found.values()]
    .sort((one, other) => Number(holdsAll(other.id)) - Number(holdsAll(one.id)))
    .slice(0, limit);
}
