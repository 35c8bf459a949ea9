import { requestRevert } from '@countersign/activities/goals/revert-goal';
import { showGoal } from '@countersign/activities/goals/show-goal';
import { Id } from '@countersign/workflows/protocol/primitives';
import { GoalView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalRevert = signedIn
  .input(z.object({ id: Id }))
  .output(GoalView)
  .mutation(async ({ ctx, input }) => {
    await requestRevert(ctx, input.id);
    return showGoal(ctx, input.id);
  });
