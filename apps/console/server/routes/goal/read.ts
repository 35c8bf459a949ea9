import { readGoalDraft } from '@countersign/activities/goals/read-goal-draft';
import { limits } from '@countersign/workflows/protocol/limits';
import { GoalReading } from '@countersign/workflows/protocol/preflight';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

// It changes nothing, and is a mutation only because its input is too long for an address.
export const goalRead = signedIn
  .input(z.object({ text: Text.max(limits.definitionFileBytes, 'Give at most 1 MB') }))
  .output(GoalReading)
  .mutation(({ input }) => readGoalDraft(input.text));
