import { exportInsights } from '@countersign/activities/insights/show-insights';
import { Insights, InsightsQuery } from '@countersign/workflows/protocol/insights';
import { signedIn } from '../../trpc';

export const insightExport = signedIn
  .input(InsightsQuery.prefault({}))
  .output(Insights)
  .query(({ ctx, input }) => exportInsights(ctx, input));
