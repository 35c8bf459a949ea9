import { listGoals } from '@countersign/activities/goals/list-goals';
import { GoalStatus } from '@countersign/workflows/protocol/goal';
import { GoalSummary, Paging } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalList = signedIn
  .input(Paging.extend({ status: GoalStatus.optional() }).prefault({}))
  .output(z.array(GoalSummary))
  .query(({ ctx, input }) => listGoals(ctx, input));
