import { showCatalog } from '@countersign/activities/search/browse-catalog';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { CatalogOverview } from '@countersign/workflows/protocol/search';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const catalogOverview = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }))
  .output(CatalogOverview)
  .query(({ ctx, input }) => showCatalog(ctx, input.project));
