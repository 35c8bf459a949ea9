import { showInsights } from '@countersign/activities/insights/show-insights';
import { Insights, InsightsQuery } from '@countersign/workflows/protocol/insights';
import { signedIn } from '../../trpc';

export const insightShow = signedIn
  .input(InsightsQuery.prefault({}))
  .output(Insights)
  .query(({ ctx, input }) => showInsights(ctx, input));
