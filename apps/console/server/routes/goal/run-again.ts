import { runAgain } from '@countersign/activities/goals/run-again';
import { showGoal } from '@countersign/activities/goals/show-goal';
import { Id } from '@countersign/workflows/protocol/primitives';
import { GoalView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalRunAgain = signedIn
  .input(z.object({ id: Id }))
  .output(GoalView)
  .mutation(async ({ ctx, input }) => showGoal(ctx, await runAgain(ctx, input.id)));
