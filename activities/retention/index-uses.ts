import type { Database, Transaction } from '@countersign/prisma/client';
import { CHECKPOINT_CHAIN } from '@countersign/workflows/protocol/audit';

const rowsAtOnce = 5000;
// Longer than any transaction, so no row can still turn up below one that is this old.
const settledAfterMs = 5 * 60_000;

/**
 * Content is stored once, whoever made it, so it may go only when nothing else names it. This notes
 * each digest that each chain names. The newest rows are read again the next time.
 */
export async function indexUses(db: Database, signal?: AbortSignal): Promise<void> {
  const settledAt = new Date(Date.now() - settledAfterMs);
  let after = (await db.blobUseMark.findFirst())?.position ?? 0;
  for (;;) {
    signal?.throwIfAborted();
    const rows = await db.ledgerEntry.findMany({
      where: { position: { gt: after } },
      select: { position: true, at: true },
      orderBy: { position: 'asc' },
      take: rowsAtOnce,
    });
    const through = rows.at(-1)?.position;
    if (through === undefined) return;
    await noteUses(db, after, through);
    const position = rows.findLast(({ at }) => at < settledAt)?.position;
    if (position !== undefined) {
      await db.blobUseMark.upsert({ where: { id: 1 }, create: { position }, update: { position } });
    }
    if (rows.length < rowsAtOnce) return;
    after = through;
  }
}

/** A kernel's record names its entries, which in turn name what the agent read. */
async function noteUses(db: Transaction, after: number, through: number): Promise<void> {
  await db.$executeRaw`
    WITH entries AS (
      SELECT chain, type, content FROM "LedgerEntry"
      WHERE position > ${after} AND position <= ${through} AND chain <> ${CHECKPOINT_CHAIN}
    ), named AS (
      SELECT chain, type, found[1] AS digest
      FROM entries JOIN "Blob" ON digest = content,
        regexp_matches(encode(bytes, 'escape'), 'sha256:[0-9a-f]{64}', 'g') found
    ), uses AS (
      SELECT chain, content AS digest FROM entries
      UNION SELECT chain, digest FROM named
      UNION SELECT chain, found[1]
      FROM named JOIN "Blob" USING (digest),
        regexp_matches(encode(bytes, 'escape'), 'sha256:[0-9a-f]{64}', 'g') found
      WHERE type = 'kernel.recorded'
    )
    INSERT INTO "BlobUse" (digest, chain)
    SELECT digest, chain FROM uses
    WHERE NOT EXISTS (SELECT FROM "Goal" WHERE id = chain AND "purgedAt" IS NOT NULL)
    ON CONFLICT DO NOTHING`;
}
