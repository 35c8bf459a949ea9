import { listBudgets } from '@countersign/activities/budgets/show-budgets';
import { WiderBudgetView } from '@countersign/workflows/protocol/wider-budget';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const budgetList = signedIn
  .output(z.array(WiderBudgetView))
  .query(({ ctx }) => listBudgets(ctx));
