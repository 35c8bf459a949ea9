import { showGoal } from '@countersign/activities/goals/show-goal';
import { Id } from '@countersign/workflows/protocol/primitives';
import { GoalView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalShow = signedIn
  .input(z.object({ id: Id }))
  .output(GoalView)
  .query(({ ctx, input }) => showGoal(ctx, input.id));
