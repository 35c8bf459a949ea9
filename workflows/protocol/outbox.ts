import { z } from 'zod';
import { Count, Version } from './primitives';

/** `start` begins a run's workflow, once. `wake` tells it to look at the database again. */
export const RunMessage = z.object({
  version: Version,
  topic: z.enum(['start', 'wake']),
  goalId: z.string(),
  run: Count,
});
export type RunMessage = z.infer<typeof RunMessage>;

/** Wakes the workflow that keeps the time of a `change` gate, and starts it if need be. */
const ChangeMessage = z.object({
  version: Version,
  topic: z.literal('change'),
  gateId: z.string(),
});

/** Begins a Round's workflow, unless it runs. */
const RoundMessage = z.object({ version: Version, topic: z.literal('round'), roundId: z.string() });

export const OutboxMessage = z.discriminatedUnion('topic', [
  RunMessage,
  ChangeMessage,
  RoundMessage,
]);
export type OutboxMessage = z.infer<typeof OutboxMessage>;
