import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { z } from 'zod';
import { canonicalJson, digestOfBytes } from './digest';

export async function putBlob(db: Transaction, content: Uint8Array | string): Promise<Digest> {
  const bytes = Buffer.from(content);
  const digest = digestOfBytes(bytes);
  await db.blob.createMany({ data: { digest, bytes }, skipDuplicates: true });
  return digest;
}

export async function putObject(db: Transaction, value: object): Promise<Digest> {
  return putBlob(db, canonicalJson(value));
}

/** In the order asked. Each is checked against its digest, so altered content is never used. */
export async function getBlobs(db: Transaction, digests: Digest[]): Promise<Buffer[]> {
  const rows = await db.blob.findMany({ where: { digest: { in: digests } } });
  const stored = new Map(rows.map((row) => [digestOfBytes(row.bytes), row.bytes]));
  return digests.map((digest) => {
    const bytes = stored.get(digest);
    if (bytes) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    throw new CountersignError('not_found', `The content ${digest} is missing or was altered.`);
  });
}

export async function getBlob(db: Transaction, digest: Digest): Promise<Buffer> {
  return Buffer.concat(await getBlobs(db, [digest]));
}

export async function getObject<T>(
  db: Transaction,
  digest: Digest,
  schema: z.ZodType<T>,
): Promise<T> {
  return schema.parse(JSON.parse((await getBlob(db, digest)).toString()));
}
