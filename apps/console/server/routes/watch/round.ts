import { showRound } from '@countersign/activities/watches/show-round';
import { DecisionFilter, RoundView } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchRound = signedIn
  .input(DecisionFilter)
  .output(RoundView)
  .query(({ ctx, input }) => showRound(ctx, input));
