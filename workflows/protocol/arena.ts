import { z } from 'zod';
import { BidAnswer, ChallengeAnswer, ProposeAnswer } from './answers';
import { Budget } from './budget';
import { CheckVerdict } from './evidence';
import { Count, Digest, Timestamp, Version } from './primitives';

const inRound = { version: Version, round: Count };

export const BarrierKind = z.enum(['propose', 'challenge', 'bid']);
export type BarrierKind = z.infer<typeof BarrierKind>;

export const Barrier = z.object({
  ...inRound,
  kind: BarrierKind,
  /** Who is asked, and about which Proposals. */
  seats: z.array(z.object({ agent: z.string(), proposals: z.array(z.string()) })),
  deadlineAt: Timestamp,
  /** When it opened. Everyone behind it is told the same, so that spending gives nothing away. */
  budgetLeft: z.object({ usd: z.number(), timeMs: Count }),
});
export type Barrier = z.infer<typeof Barrier>;

export const Absentee = z.object({
  agent: z.string(),
  barrier: BarrierKind,
  cause: z.enum(['late', 'failed', 'declined', 'asked', 'exhausted']),
  /** One sentence. It may quote the agent. */
  reason: z.string(),
});
export type Absentee = z.infer<typeof Absentee>;

export const BarrierEnd = z.object({
  ...inRound,
  kind: BarrierKind,
  by: z.enum(['answers', 'deadline']),
  absent: z.array(Absentee),
});
export type BarrierEnd = z.infer<typeof BarrierEnd>;

/** Published when its barrier closes, in an order that does not depend on who finished first. */
export const Proposal = ProposeAnswer.extend({
  ...inRound,
  /** A, B, C… in the order of publication. */
  id: z.string(),
  agent: z.string(),
  turn: Count,
  /** The Artifact of its trial. */
  trial: Digest.nullable(),
});
export type Proposal = z.infer<typeof Proposal>;

export const Challenge = ChallengeAnswer.shape.challenges.element.extend({
  ...inRound,
  agent: z.string(),
  turn: Count,
});
export type Challenge = z.infer<typeof Challenge>;

/** It wins nothing by itself. */
export const RoleClaim = BidAnswer.shape.claims.element.extend({
  ...inRound,
  agent: z.string(),
  /** The digest of the agent's definition. */
  agentVersion: Digest,
  turn: Count,
});
export type RoleClaim = z.infer<typeof RoleClaim>;

export const TeamBid = z.object({
  ...inRound,
  /** The option at the `select` gate: `A` for the proposer alone, `A-team` with others. */
  id: z.string(),
  proposal: z.string(),
  /** In dependency order, and so the writer last. Each hands its result to those that depend on it. */
  members: z.array(
    z.object({
      agent: z.string(),
      role: z.string(),
      scope: z.string(),
      dependsOn: z.array(z.string()),
      budget: Budget,
    }),
  ),
  /** The agents' own figures, added up. */
  estimate: z.object({ usd: z.number().nullable(), minutes: z.number().nullable() }),
  risks: z.array(z.string()),
  /** The draft Contract, which selecting this bid signs. */
  contract: Digest,
});
export type TeamBid = z.infer<typeof TeamBid>;

/** What the verifier found of a trial. */
export const TrialResult = z.object({
  artifact: Digest,
  /** `null` if it could not be verified. */
  passed: z.boolean().nullable(),
  checks: z.array(z.object({ name: z.string(), before: CheckVerdict, after: CheckVerdict })),
  editedTests: z.array(z.string()),
});
export type TrialResult = z.infer<typeof TrialResult>;
