import { z } from 'zod';
import { Count } from './primitives';

export const Difference = z.object({
  code: z.enum(['VERDICT_DIFFERS', 'DISCOVERY_SNAPSHOT_UNAVAILABLE']),
  /** Such as `turn 2, attempt 1, entry 7`, or a gate's id. */
  at: z.string(),
  message: z.string(),
  /** The two verdicts, as JSON. `null` if a snapshot is gone. */
  recorded: z.string().nullable(),
  replayed: z.string().nullable(),
});
export type Difference = z.infer<typeof Difference>;

export const Replay = z.object({
  goal: z.string(),
  /** Every verdict could be reached again, and came out as recorded. */
  identical: z.boolean(),
  /** How many verdicts were reached again. */
  verdicts: z.object({ searches: Count, plans: Count, tokens: Count, policies: Count }),
  differences: z.array(Difference),
});
export type Replay = z.infer<typeof Replay>;
