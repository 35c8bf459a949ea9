import { readGoalText } from '@countersign/activities/goals/show-goal';
import { Digest, Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalText = signedIn
  .input(z.object({ id: Id, digest: Digest }))
  .output(z.object({ text: z.string() }))
  .query(async ({ ctx, input }) => ({ text: await readGoalText(ctx, input.id, input.digest) }));
