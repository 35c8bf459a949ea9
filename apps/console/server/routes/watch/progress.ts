import { showProgress } from '@countersign/activities/watches/show-round';
import { Id } from '@countersign/workflows/protocol/primitives';
import { RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const watchProgress = signedIn
  .input(z.object({ id: Id }))
  .output(RoundSummary)
  .query(({ ctx, input }) => showProgress(ctx, input.id));
