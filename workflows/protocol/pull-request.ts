import { z } from 'zod';
import { Timestamp, Version } from './primitives';

/** What GitHub said had become of a pull request that a Goal opened or updated. */
export const PullRequestEnd = z.object({
  version: Version,
  /** The step that opened or updated it. */
  effect: z.object({ gate: z.string(), index: z.int() }),
  repository: z.string(),
  number: z.int(),
  url: z.string(),
  state: z.enum(['merged', 'closed']),
  at: Timestamp,
  /** The login of whoever merged it. */
  by: z.string().nullable(),
  mergeCommit: z.string().nullable(),
  /** Its last commit, and whether that is the one that the Goal pushed. */
  head: z.string(),
  headIsOurs: z.boolean(),
});
export type PullRequestEnd = z.infer<typeof PullRequestEnd>;
