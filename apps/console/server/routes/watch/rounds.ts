import { listRounds } from '@countersign/activities/watches/show-round';
import { RoundFilter, RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const watchRounds = signedIn
  .input(RoundFilter)
  .output(z.array(RoundSummary))
  .query(({ ctx, input }) => listRounds(ctx, input));
