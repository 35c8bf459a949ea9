import type { Collected } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import { sortedJson } from '@countersign/workflows/rules/watch/order';
import { z } from 'zod';
import { digestOfBytes } from '../../ledger/digest';

/** What lets a 304 stand for a page. Its rows are `count` of the collection's, from `start`. */
const KnownPage = z.object({
  /** The digest of its request, whose address may hold a token. */
  key: z.string(),
  etag: z.string().nullable(),
  lastModified: z.string().nullable(),
  start: z.int(),
  count: z.int(),
  sizeBytes: z.int(),
  next: z.string().nullable(),
  total: z.int().nullable(),
});
export type KnownPage = z.infer<typeof KnownPage>;

const Memo = z.object({
  version: z.literal(1),
  /** Of the source's definition. Under another, the same page could give other rows. */
  digest: z.string(),
  pages: z.array(KnownPage),
  /** The server has asked not to be called before this. */
  notBefore: z.string().nullable(),
});
export type Memo = z.infer<typeof Memo>;

export function emptyMemo(source: Source): Memo {
  const digest = digestOfBytes(sortedJson(JSON.parse(JSON.stringify(source))));
  return { version: 1, digest, pages: [], notBefore: null };
}

export function memoOf(source: Source, previous: Collected | null): Memo {
  const [empty, stored] = [emptyMemo(source), Memo.safeParse(previous?.memo).data];
  return stored?.digest === empty.digest ? stored : empty;
}
