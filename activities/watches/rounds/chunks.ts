import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Transaction } from '@countersign/prisma/client';
import type { Chunks } from '@countersign/workflows/protocol/round-ledgers';
import { z } from 'zod';
import { getBlob, putBlob } from '../../ledger/blobs';

export const CHUNK_ITEMS = 2000;

/** A chunk that an earlier Round stored is not stored again. */
export async function putChunks(db: Transaction, items: unknown[]): Promise<Chunks> {
  const chunks: Chunks = [];
  for (let from = 0; from < items.length; from += CHUNK_ITEMS) {
    const some = items.slice(from, from + CHUNK_ITEMS);
    const digest = await putBlob(db, await promisify(gzip)(storableJson(some)));
    chunks.push({ digest, count: some.length });
  }
  return chunks;
}

/** All the items, or a page of them, for which it reads only the chunks that it needs. */
export async function getChunks<T>(
  db: Transaction,
  chunks: Chunks,
  schema: z.ZodType<T>,
  { offset, limit } = { offset: 0, limit: Number.POSITIVE_INFINITY },
): Promise<T[]> {
  const [items, list]: [T[], z.ZodType<T[]>] = [[], z.array(schema)];
  let start = 0;
  for (const { digest, count } of chunks) {
    const [from, to] = [Math.max(0, offset - start), offset + limit - start];
    start += count;
    if (from >= count || to <= 0) continue;
    const text = (await promisify(gunzip)(await getBlob(db, digest))).toString();
    items.push(...list.parse(JSON.parse(text).slice(from, to)));
  }
  return items;
}

export function countOf(chunks: Chunks): number {
  return chunks.reduce((sum, { count }) => sum + count, 0);
}

/** PostgreSQL takes no NUL and no half of a surrogate pair, and sources give both. */
export function storableJson(value: unknown): string {
  return JSON.stringify(value).replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (found) =>
    found.length === 2 ? found : '\uFFFD',
  );
}
