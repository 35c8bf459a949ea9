import type { LedgerRow, Transaction } from '@countersign/prisma/client';
import { GoalEvent, Link, PURGEABLE_EVENT } from '@countersign/workflows/protocol/ledger';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Story } from '@countersign/workflows/rules/story';
import { z } from 'zod';
import { getObjects, putObject } from './blobs';
import { digestOf } from './digest';

export const ADMIN_CHAIN = 'admin';

interface Entry {
  chain: string;
  key: string;
  type: string;
  content: object;
  actor: string;
}

/**
 * Adds an event to a Goal's chain, under the Goal's lock, and answers its content's digest.
 * `key` tells it from others of its type. If that key is there already, the first one stands.
 */
export function record(
  tx: Transaction,
  goalId: string,
  key: string | number,
  event: GoalEvent,
  actor = 'system',
): Promise<Digest> {
  return append(tx, { chain: goalId, key: `${event.type}/${key}`, ...event, actor });
}

/** Admin acts take turns. Hold this from reading what is there until recording the change. */
export async function lockAdminChain(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.admin'))`;
}

export function recordAdminAct(
  tx: Transaction,
  act: Omit<Entry, 'chain' | 'key'>,
): Promise<Digest> {
  return append(tx, { chain: ADMIN_CHAIN, key: crypto.randomUUID(), ...act });
}

/** Needs whichever lock makes that chain's writers take turns. */
export async function append(
  tx: Transaction,
  { chain, key, type, actor, content }: Entry,
): Promise<Digest> {
  const earlier = await tx.ledgerEntry.findUnique({ where: { chain_key: { chain, key } } });
  if (earlier) return earlier.content;
  const last = await tx.ledgerEntry.findFirst({ where: { chain }, orderBy: { sequence: 'desc' } });
  const link: Link = {
    version: 1,
    chain,
    sequence: (last?.sequence ?? 0) + 1,
    at: new Date().toISOString(),
    type,
    actor,
    content: await putObject(tx, content),
    previous: last?.digest ?? null,
  };
  const digest = digestOf(link);
  await tx.ledgerEntry.create({ data: { ...link, key, digest } });
  await tx.unsignedLink.createMany({
    data: { chain, sequence: link.sequence, digest },
    skipDuplicates: true,
  });
  return link.content;
}

/** The whole story, or only the events of these types. */
export async function readStory(
  db: Transaction,
  goalId: string,
  types?: GoalEvent['type'][],
): Promise<Story> {
  const rows = await db.ledgerEntry.findMany({
    where: { chain: goalId, type: types && { in: types } },
    orderBy: { sequence: 'asc' },
  });
  const isPurged = rows.at(-1)?.type === 'content.purged';
  const kept = isPurged ? rows.filter(({ type }) => type !== PURGEABLE_EVENT) : rows;
  const entries = await getObjects(db, kept, (row) => row.content, z.unknown());
  return entries.map(([row, content]) => ({
    ...GoalEvent.parse({ type: row.type, content }),
    link: linkOf(row),
  }));
}

function linkOf(row: LedgerRow): Link {
  return Link.parse({ ...row, at: row.at.toISOString() });
}
