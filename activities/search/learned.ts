import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Digest, Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { getObject, getObjects, putObject } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';
import type { PastRequest } from './catalog-index';
import { embedderOf } from './embeddings/embedder';

/** In pages, so that one more request stores one short page anew, and not them all. */
const PAGE_SIZE = 50;

const Page = z.object({
  version: Version,
  requests: z.array(z.object({ capability: z.string(), request: z.string() })),
});
type Page = z.infer<typeof Page>;

const Root = z.object({ version: Version, pages: z.array(Digest), space: Digest.nullable() });
type Root = z.infer<typeof Root>;

/** All besides the catalog that a project's searches depend on, at one moment. */
export interface Learned {
  digest: Digest;
  /** Names the embedding model, if the project has one. */
  space: Digest | null;
  requests(): Promise<PastRequest[]>;
}

/** It writes nothing. */
export async function presentLearning(
  db: Transaction,
  project: string,
): Promise<Learned & { objects: [...Page[], Root] }> {
  const rows = await db.learnedRequest.findMany({ where: { project }, orderBy: { id: 'asc' } });
  const byNumber = new Map<number, Page>();
  for (const { id, capability, request } of rows) {
    const number = Math.floor(id / PAGE_SIZE);
    const page = byNumber.get(number) ?? { version: 1, requests: [] };
    page.requests.push({ capability, request });
    byNumber.set(number, page);
  }
  const pages = [...byNumber.values()];
  const space = (await embedderOf(db, project))?.space ?? null;
  const root: Root = { version: 1, pages: pages.map(digestOf), space };
  return { digest: digestOf(root), space, requests: async () => rows, objects: [...pages, root] };
}

/** The same, stored under its digest. */
export async function learnedNow(db: Transaction, project: string): Promise<Digest> {
  const { digest, objects } = await presentLearning(db, project);
  const stored = await storedAmong(db, objects.map(digestOf));
  for (const object of objects) if (!stored.has(digestOf(object))) await putObject(db, object);
  return digest;
}

/** Throws `not_found` if any of it is gone, whatever this process remembers. */
export async function readLearning(db: Transaction, digest: Digest): Promise<Learned> {
  const { pages, space } = await getObject(db, digest, Root);
  const stored = await storedAmong(db, pages);
  const gone = pages.find((page) => !stored.has(page));
  if (gone) throw new CountersignError('not_found', `The past requests ${gone} are missing.`);
  const requests = async (): Promise<PastRequest[]> =>
    (await getObjects(db, pages, (page) => page, Page)).flatMap(([, page]) => page.requests);
  return { digest, space, requests };
}

async function storedAmong(db: Transaction, digests: Digest[]): Promise<Set<Digest>> {
  const where = { digest: { in: digests } };
  const rows = await db.blob.findMany({ where, select: { digest: true } });
  return new Set(rows.map(({ digest }) => digest));
}
