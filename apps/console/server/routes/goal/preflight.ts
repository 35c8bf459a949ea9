import { forecastGoal } from '@countersign/activities/goals/forecast';
import { Submission } from '@countersign/workflows/protocol/goal';
import { Preflight } from '@countersign/workflows/protocol/preflight';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalPreflight = signedIn
  .input(z.object({ goal: Submission }))
  .output(Preflight)
  .mutation(({ ctx, input }) => forecastGoal(ctx, input.goal));
