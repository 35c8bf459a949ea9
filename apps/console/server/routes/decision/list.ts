import { listDecisions } from '@countersign/activities/decisions/list-decisions';
import { DecisionFilter, DecisionPage } from '@countersign/workflows/protocol/decision-views';
import { Count } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Query = DecisionFilter.extend({
  offset: Count.default(0),
  limit: z.int().min(1).max(200).default(50),
});

export const decisionList = signedIn
  .input(Query.prefault({}))
  .output(DecisionPage)
  .query(({ ctx, input }) => listDecisions(ctx, input));
