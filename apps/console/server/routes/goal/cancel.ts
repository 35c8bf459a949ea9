import { showGoal } from '@countersign/activities/goals/show-goal';
import { cancelGoal } from '@countersign/activities/goals/stop-goal';
import { Id } from '@countersign/workflows/protocol/primitives';
import { GoalView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalCancel = signedIn
  .input(z.object({ id: Id }))
  .output(GoalView)
  .mutation(async ({ ctx, input }) => {
    await cancelGoal(ctx, input.id);
    return showGoal(ctx, input.id);
  });
