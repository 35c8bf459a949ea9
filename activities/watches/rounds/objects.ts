import type { Transaction } from '@countersign/prisma/client';
import type { Chunks } from '@countersign/workflows/protocol/round-ledgers';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import { CHUNK_ITEMS, putChunks, storableJson } from './chunks';

/** A copy of every object's state, for the evidence ledger. */
export async function copyObjects(db: Transaction, watchId: string): Promise<Chunks> {
  const chunks: Chunks = [];
  for (let after = ''; ; ) {
    const rows = await db.watchObject.findMany({
      where: { watchId, object: { gt: after } },
      select: { object: true, state: true },
      orderBy: { object: 'asc' },
      take: CHUNK_ITEMS,
    });
    chunks.push(
      ...(await putChunks(
        db,
        rows.map(({ state }) => state),
      )),
    );
    if (rows.length < CHUNK_ITEMS) return chunks;
    after = rows.at(-1)?.object ?? after;
  }
}

/** Those with an act that is not confirmed. */
export async function unconfirmedObjects(tx: Transaction, watchId: string): Promise<ObjectState[]> {
  const rows = await tx.watchObject.findMany({
    where: { watchId, state: { path: ['owed'], equals: 'retry' } },
  });
  return rows.map(({ state }) => ObjectState.parse(state));
}

/** Needs the Watch's lock. A person's name stays on a status for as long as that lasts. */
export async function storeObjects(
  tx: Transaction,
  watchId: string,
  objects: ObjectState[],
): Promise<void> {
  for (let from = 0; from < objects.length; from += CHUNK_ITEMS) {
    await tx.$executeRaw`
      INSERT INTO "WatchObject" AS old ("watchId", object, status, state, "changedAt")
      SELECT ${watchId}, state ->> 'object', state ->> 'status', state, ${new Date()}
      FROM jsonb_array_elements(${storableJson(objects.slice(from, from + CHUNK_ITEMS))}::jsonb) state
      ON CONFLICT ("watchId", object) DO UPDATE
      SET status = excluded.status, state = excluded.state, "changedAt" = excluded."changedAt",
        by = CASE WHEN old.status = excluded.status THEN old.by END`;
  }
}
