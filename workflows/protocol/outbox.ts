import { z } from 'zod';
import { Count, Version } from './primitives';

/** `start` begins a run's workflow, once. `wake` tells it to look at the database again. */
export const OutboxMessage = z.object({
  version: Version,
  topic: z.enum(['start', 'wake']),
  goalId: z.string(),
  run: Count,
});
export type OutboxMessage = z.infer<typeof OutboxMessage>;
