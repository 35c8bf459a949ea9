import { z } from 'zod';
import { EvidenceLevel } from './evidence';
import { Count, Digest, Timestamp, Version } from './primitives';

/** `member` is any part in a team but the writer's. A team's own events have the role `team`. */
export const FitRole = z.enum(['writer', 'reviewer', 'proposer', 'member', 'team']);
export type FitRole = z.infer<typeof FitRole>;

export const Cause = z.enum([
  'checks_passed',
  'checks_failed',
  'approved',
  'rejected',
  'selected',
  'passed_over',
  'upheld',
  'overruled',
  'broke_down',
  'gave_up',
  'overspent',
  'delivered_nothing',
  'merged',
  'closed',
  'reverted',
]);
export type Cause = z.infer<typeof Cause>;

/** What one Receipt says of one agent or team in one role. It belongs to its project. */
export const ReputationEvent = z.object({
  version: Version,
  /** The number of the Receipt that it was derived from. */
  receipt: Count,
  goal: z.string(),
  project: z.string(),
  domain: z.string(),
  /** An agent's name. A team's is its members' names, the writer first, joined by ` + `. */
  agent: z.string(),
  role: FitRole,
  /** The agent as it was then. All are `null` for a team. */
  definition: Digest.nullable(),
  adapter: z.string().nullable(),
  model: z.string().nullable(),
  /** The name and version that its program reported. */
  program: z.string().nullable(),
  positive: z.boolean(),
  /** Never `declared`: an agent's own word makes no event. */
  level: EvidenceLevel.exclude(['declared']),
  cause: Cause,
  /** The writers that had failed at this Goal before it, in order. */
  after: z.array(z.string()),
  /** What its turns in this role cost; `null` if they were unmetered. */
  microUsd: Count.nullable(),
  /** False once a follow-up has given a later word on the same work. Only those that stand count. */
  stands: z.boolean(),
  at: Timestamp,
});
export type ReputationEvent = z.infer<typeof ReputationEvent>;
