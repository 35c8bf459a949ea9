import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { z } from 'zod';
import { canonicalJson, digestOfBytes } from './digest';

const renewAfterMs = 3_600_000;

/** Storing a file again makes it new, so that no purge takes it before the ledger names it. */
export async function putBlob(db: Transaction, content: Uint8Array | string): Promise<Digest> {
  const old = {
    digest: digestOfBytes(content),
    createdAt: { lt: new Date(Date.now() - renewAfterMs) },
  };
  await db.blob.updateMany({ where: old, data: { createdAt: new Date() } });
  return store(db, content, old.digest);
}

export async function putObject(db: Transaction, value: object): Promise<Digest> {
  const json = canonicalJson(value);
  return store(db, json, digestOfBytes(json));
}

async function store(
  db: Transaction,
  content: Uint8Array | string,
  digest: Digest,
): Promise<Digest> {
  const bytes = Buffer.from(content);
  await db.blob.createMany({ data: { digest, bytes }, skipDuplicates: true });
  return digest;
}

export async function getBlob(db: Transaction, digest: Digest): Promise<Buffer> {
  return (await fetchBlobs(db, [digest]))(digest);
}

export async function getObject<T>(
  db: Transaction,
  digest: Digest,
  schema: z.ZodType<T>,
): Promise<T> {
  return schema.parse(JSON.parse((await getBlob(db, digest)).toString()));
}

/** Pairs each row with the object that it names, in one query. */
export async function getObjects<Row, T>(
  db: Transaction,
  rows: Row[],
  digestIn: (row: Row) => Digest,
  schema: z.ZodType<T>,
): Promise<[Row, T][]> {
  const blob = await fetchBlobs(db, rows.map(digestIn));
  return rows.map((row) => [row, schema.parse(JSON.parse(blob(digestIn(row)).toString()))]);
}

/** Content is looked up by what it hashes to now, so altered content is never used. */
async function fetchBlobs(db: Transaction, digests: Digest[]): Promise<(digest: Digest) => Buffer> {
  const rows = await db.blob.findMany({ where: { digest: { in: digests } } });
  const stored = new Map(rows.map(({ bytes }) => [digestOfBytes(bytes), bytes]));
  return (digest) => {
    const bytes = stored.get(digest);
    if (bytes) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    throw missing(digest);
  };
}

export function missing(digest: Digest): CountersignError {
  return new CountersignError('not_found', `The content ${digest} is missing or was altered.`);
}
