import type { Transaction } from '@countersign/prisma/client';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { digestOfBytes } from '../../ledger/digest';

export type Vectors = Map<string, Float32Array>;

const READ_AT_ONCE = 1000;

/** Those of the texts that have one. */
export async function readVectors(
  db: Transaction,
  space: Digest,
  texts: string[],
): Promise<Vectors> {
  const vectors: Vectors = new Map();
  for (let start = 0; start < texts.length; start += READ_AT_ONCE) {
    const some = texts.slice(start, start + READ_AT_ONCE);
    const byDigest = new Map(some.map((text) => [digestOfBytes(text), text]));
    const where = { space, text: { in: [...byDigest.keys()] } };
    for (const { text, vector } of await db.embedding.findMany({ where })) {
      vectors.set(byDigest.get(text) ?? '', new Float32Array(Uint8Array.from(vector).buffer));
    }
  }
  return vectors;
}

/** The first vector of a text stays, since a model need not give the same one twice. */
export async function storeVectors(
  db: Transaction,
  space: Digest,
  vectors: Vectors,
): Promise<void> {
  const data = [...vectors].map(([text, vector]) => ({
    space,
    text: digestOfBytes(text),
    vector: new Uint8Array(Float32Array.from(vector).buffer),
  }));
  await db.embedding.createMany({ data, skipDuplicates: true });
}
