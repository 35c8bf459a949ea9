import { showGoal } from '@countersign/activities/goals/show-goal';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { Submission } from '@countersign/workflows/protocol/goal';
import { Text } from '@countersign/workflows/protocol/primitives';
import { GoalView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalSubmit = signedIn
  .input(z.object({ goal: Submission, key: Text.min(1).max(200).optional() }))
  .output(GoalView)
  .mutation(async ({ ctx, input }) => showGoal(ctx, await submitGoal(ctx, input.goal, input.key)));
