import { listWatches } from '@countersign/activities/watches/show-watch';
import { Name } from '@countersign/workflows/protocol/primitives';
import { WatchSummary } from '@countersign/workflows/protocol/watch-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const watchList = signedIn
  .input(z.object({ project: Name.optional() }))
  .output(z.array(WatchSummary))
  .query(({ ctx, input }) => listWatches(ctx, input.project));
