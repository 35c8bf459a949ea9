import { listGoals } from '@countersign/activities/goals/list-goals';
import { GoalFilter, GoalSummary } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalList = signedIn
  .input(GoalFilter.prefault({}))
  .output(z.array(GoalSummary))
  .query(({ ctx, input }) => listGoals(ctx, input));
