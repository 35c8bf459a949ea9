import type { Situation } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Hit, SearchQuery } from '@countersign/workflows/protocol/search';
import { digestOf } from '../ledger/digest';
import { readSnapshot } from '../packs/catalog';
import type { SearchDependencies } from './embeddings/embedder';
import { askedLikeness, type Comparison, storedLikeness } from './embeddings/likeness';
import { hitsFor } from './hits';
import { readLearning } from './learned';
import { openIndex } from './open-index';
import type { Likeness } from './rank';

export { learnedNow } from './learned';

interface Search {
  project: string;
  catalog: Digest;
  learned: Digest;
  situation: Situation;
  query: SearchQuery;
  /** Asks no model, and writes nothing. */
  replay?: boolean;
}

/** A turn's search. The same arguments always give the same hits, or else `not_found`. */
export async function findCapabilities(
  dependencies: SearchDependencies,
  search: Search,
): Promise<Hit[]> {
  const { db } = dependencies;
  const { project, catalog, situation, query } = search;
  const snapshot = await readSnapshot(db, catalog);
  const learned = await readLearning(db, search.learned);
  const index = await openIndex(project, { digest: catalog, snapshot }, learned);
  const { space } = learned;
  const comparison = space && { project, space, catalog, index, requests: [query.query] };
  const likeness = comparison ? await asTheFirstTime(dependencies, search, comparison) : null;
  return hitsFor(index, situation, query, likeness);
}

/** Whether the model answered when this was first asked holds for good. */
async function asTheFirstTime(
  dependencies: SearchDependencies,
  { catalog, learned, query, replay }: Search,
  comparison: Comparison,
): Promise<Likeness | null> {
  const { db } = dependencies;
  const where = { search: digestOf({ catalog, learned, request: query.query }) };
  if (!replay && !(await db.searchBasis.findUnique({ where }))) {
    const likeness = await askedLikeness(dependencies, comparison, { keepRequests: true });
    const data = { ...where, embedded: likeness !== null };
    await db.searchBasis.createMany({ data, skipDuplicates: true });
  }
  const basis = await db.searchBasis.findUnique({ where });
  if (basis) return basis.embedded ? storedLikeness(dependencies, comparison) : null;
  throw new CountersignError(
    'not_found',
    'Whether this search had embeddings is no longer stored.',
  );
}
