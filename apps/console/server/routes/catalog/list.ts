import { listCapabilities } from '@countersign/activities/search/browse-catalog';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { CatalogRow, Filters } from '@countersign/workflows/protocol/search';
import { Paging } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const catalogList = signedIn
  .input(
    Paging.omit({ search: true })
      .extend({ ...Filters.shape, project: Name.default(DEFAULT_PROJECT), pack: Name.optional() })
      .prefault({}),
  )
  .output(z.array(CatalogRow))
  .query(({ ctx, input }) => listCapabilities(ctx, input));
