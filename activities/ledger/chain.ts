import type { LedgerRow, Transaction } from '@countersign/prisma/client';
import { GoalEvent, Link, PURGEABLE_EVENT } from '@countersign/workflows/protocol/ledger';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Story } from '@countersign/workflows/rules/story';
import { missing } from './blobs';
import { canonicalJson, digestOf, digestOfBytes } from './digest';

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
  // Two statements, since a Goal records some twenty events.
  const [last] = await tx.$queryRaw<{ sequence: number; digest: Digest; earlier: Digest | null }[]>`
    SELECT sequence, digest,
      (SELECT content FROM "LedgerEntry" WHERE chain = ${chain} AND key = ${key}) AS earlier
    FROM "LedgerEntry" WHERE chain = ${chain} ORDER BY sequence DESC LIMIT 1`;
  if (last?.earlier) return last.earlier;
  const bytes = Buffer.from(canonicalJson(content));
  const link: Link = {
    version: 1,
    chain,
    sequence: (last?.sequence ?? 0) + 1,
    at: new Date().toISOString(),
    type,
    actor,
    content: digestOfBytes(bytes),
    previous: last?.digest ?? null,
  };
  const digest = digestOf(link);
  await tx.$executeRaw`
    WITH stored AS (
      INSERT INTO "Blob" (digest, bytes) VALUES (${link.content}, ${bytes}) ON CONFLICT DO NOTHING
    ), unsigned AS (
      INSERT INTO "UnsignedLink" (chain, sequence, digest)
      VALUES (${chain}, ${link.sequence}, ${digest}) ON CONFLICT DO NOTHING
    )
    INSERT INTO "LedgerEntry" (version, chain, sequence, key, at, type, actor, content, previous, digest)
    VALUES (${link.version}, ${chain}, ${link.sequence}, ${key}, ${link.at}::timestamptz, ${type},
      ${actor}, ${link.content}, ${link.previous}, ${digest})`;
  return link.content;
}

/** The whole story, or only the events of these types. */
export async function readStory(
  db: Transaction,
  goalId: string,
  types?: GoalEvent['type'][],
): Promise<Story> {
  const rows = await db.$queryRaw<(LedgerRow & { text: string | null })[]>`
    SELECT version, chain, sequence, at, type, actor, content, previous,
      (SELECT convert_from(bytes, 'UTF8') FROM "Blob" WHERE "Blob".digest = content) AS text
    FROM "LedgerEntry"
    WHERE chain = ${goalId} AND (${types === undefined} OR type = ANY(${types ?? []}::text[]))
    ORDER BY sequence`;
  const isPurged = rows.at(-1)?.type === 'content.purged';
  return rows
    .filter(({ type }) => !isPurged || type !== PURGEABLE_EVENT)
    .map((row) => {
      if (row.text === null || digestOfBytes(row.text) !== row.content) throw missing(row.content);
      const event = GoalEvent.parse({ type: row.type, content: JSON.parse(row.text) });
      return { ...event, link: linkOf(row) };
    });
}

function linkOf(row: LedgerRow): Link {
  return Link.parse({ ...row, at: row.at.toISOString() });
}
