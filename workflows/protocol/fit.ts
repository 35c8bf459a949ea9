import { z } from 'zod';
import { Count, Version } from './primitives';

/** So many Goals, of which so many went well, and the 95% interval of that share. */
export const Sample = z.object({ goals: Count, solved: Count, low: z.number(), high: z.number() });
export type Sample = z.infer<typeof Sample>;

/** One agent as Fit saw it, and why it was chosen or left out. */
export const Placing = z.object({
  agent: z.string(),
  agentVersion: z.string(),
  reason: z.string(),
  /** Of this version, in this role. */
  inDomain: Sample,
  overall: Sample,
  /** Its estimated chance at its place in the order; `null` if it was left out or has no record. */
  chance: z.number().nullable(),
  /** Its mean cost in the domain, or else in all; `null` if that is unknown. */
  microUsd: Count.nullable(),
  metered: z.boolean(),
});
export type Placing = z.infer<typeof Placing>;

export const Lineup = z.object({
  role: z.enum(['writer', 'proposer', 'reviewer']),
  /** How it was arrived at, in a sentence or two. */
  summary: z.string(),
  /** For writers, the first choice and then the fallbacks. */
  chosen: z.array(Placing),
  leftOut: z.array(Placing),
});
export type Lineup = z.infer<typeof Lineup>;

/** Whom Fit chose for the parts that a Goal left open. It is frozen with the Goal. */
export const Shortlist = z.object({
  version: Version,
  domain: z.string(),
  worthMicroUsd: Count,
  lineups: z.array(Lineup),
});
export type Shortlist = z.infer<typeof Shortlist>;
