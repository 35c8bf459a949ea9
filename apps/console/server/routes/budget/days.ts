import { showDailySpend } from '@countersign/activities/budgets/show-budgets';
import { DailySpend } from '@countersign/workflows/protocol/wider-budget';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const budgetDays = signedIn
  .input(z.object({ days: z.int().min(1).max(92).default(30) }).prefault({}))
  .output(DailySpend)
  .query(({ ctx, input }) => showDailySpend(ctx, input.days));
