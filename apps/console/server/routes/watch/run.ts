import { runWatch } from '@countersign/activities/watches/run-watch';
import { RoundRequest, RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchRun = signedIn
  .input(RoundRequest)
  .output(RoundSummary)
  .mutation(({ ctx, input }) => runWatch(ctx, input));
