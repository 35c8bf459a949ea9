import { setImmediate } from 'node:timers/promises';
import type { CatalogRow, SearchQuery } from '@countersign/workflows/protocol/search';
import { catalogNow } from '../packs/catalog';
import { type Caller, requireRight } from '../people/actor';
import { rowOf } from './browse-catalog';
import type { SearchDependencies } from './embeddings/embedder';
import { askedLikeness } from './embeddings/likeness';
import { hitsFor } from './hits';
import { presentLearning } from './learned';
import { openIndex } from './open-index';
import { projectSituation } from './project-situation';

interface Searches extends Omit<SearchQuery, 'query'> {
  project: string;
  queries: string[];
}

/** A person's searches, outside any Goal. They are not recorded, and teach nothing. */
export async function searchCatalog(
  caller: Pick<Caller, 'actor'> & SearchDependencies,
  { project, queries, ...options }: Searches,
): Promise<CatalogRow[][]> {
  const { db, actor } = caller;
  requireRight(actor, 'read', project);
  const catalog = await catalogNow(db, project);
  const learned = await presentLearning(db, project);
  const situation = await projectSituation(db, project, catalog.suspended);
  const index = await openIndex(project, catalog, learned);
  const { space } = learned;
  const comparison = space && { project, space, catalog: catalog.digest, index, requests: queries };
  const likeness = comparison
    ? await askedLikeness(caller, comparison, { keepRequests: false })
    : null;

  const answers: CatalogRow[][] = [];
  for (const query of queries) {
    const hits = hitsFor(index, situation, { ...options, query }, likeness);
    answers.push(
      hits.flatMap((hit) => {
        const entry = index.byId.get(hit.id);
        return entry ? [rowOf(entry.descriptor, hit)] : [];
      }),
    );
    // A long batch must not hold up a vote.
    await setImmediate();
  }
  return answers;
}
