import { searchCatalog } from '@countersign/activities/search/search-catalog';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { CatalogRow, MOST_IN_BATCH, SearchQuery } from '@countersign/workflows/protocol/search';
import { z } from 'zod';
import { service } from '../../service';
import { signedIn } from '../../trpc';

const Search = SearchQuery.extend({ project: Name.default(DEFAULT_PROJECT) });

export const catalogSearch = signedIn
  .input(Search)
  .output(z.array(CatalogRow))
  .query(async ({ ctx, input: { query, ...options } }) => {
    const caller = { ...service(), ...ctx, env: process.env };
    return (await searchCatalog(caller, { ...options, queries: [query] })).flat();
  });

// It changes nothing, and is a mutation only because its input is too long for an address.
export const catalogSearchBatch = signedIn
  .input(
    Search.omit({ query: true }).extend({
      queries: z.array(SearchQuery.shape.query).max(MOST_IN_BATCH),
    }),
  )
  .output(z.array(z.array(CatalogRow)))
  .mutation(({ ctx, input }) => searchCatalog({ ...service(), ...ctx, env: process.env }, input));
