import { z } from 'zod';
import { BidAnswer, ChallengeAnswer, ProposeAnswer, ReviewAnswer } from './answers';
import { Shortfall } from './budget';
import { Phase } from './definitions';
import { Duty } from './duty';
import { Count, Digest, Timestamp, Version } from './primitives';

/** What an agent answered. Its word that something is done counts for nothing. */
export const Answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('done'), summary: z.string(), citations: z.array(z.string()) }),
  ProposeAnswer.extend({ kind: z.literal('proposal') }),
  ChallengeAnswer.extend({ kind: z.literal('challenges') }),
  BidAnswer.extend({ kind: z.literal('claims') }),
  ReviewAnswer.extend({ kind: z.literal('review') }),
  z.object({ kind: z.literal('question'), question: z.string() }),
  z.object({ kind: z.literal('cannotProceed'), reason: z.string() }),
]);
export type Answer = z.infer<typeof Answer>;

export const SandboxKind = z.enum(['bubblewrap', 'seatbelt', 'none']);
export type SandboxKind = z.infer<typeof SandboxKind>;

/** How a turn ended, as the system saw it. `failed`: every attempt at it ended in a fault. */
export const TurnStatus = z.enum([
  'completed',
  'needs_input',
  'cannot_proceed',
  'exhausted',
  'cancelled',
  'failed',
  'paused',
]);
export type TurnStatus = z.infer<typeof TurnStatus>;

export const Turn = z.object({
  version: Version,
  number: Count,
  agent: z.string(),
  phase: Phase,
  duty: Duty.default({ kind: 'write' }),
  status: TurnStatus,
  attempts: Count,
  capsule: Digest.nullable(),
  sandbox: SandboxKind.nullable(),
  /** The name and version that the agent program reported. */
  program: z.string().nullable(),
  metered: z.boolean(),
  startedAt: Timestamp,
  endedAt: Timestamp,
  answer: Answer.nullable(),
  shortfall: Shortfall.nullable(),
  /** Why it failed or came too late, or why its files could not become an Artifact. */
  problem: z.string().nullable(),
  artifact: Digest.nullable(),
  /** A blob: the start and end of what the agent printed, scrubbed. */
  output: Digest.nullable(),
});
export type Turn = z.infer<typeof Turn>;

/** A failed attempt at a turn, or another trouble that the Goal met. */
export const Fault = z.object({
  version: Version,
  turn: Count.nullable(),
  attempt: Count.nullable(),
  /** A fault of ours, such as a worker's crash, is never held against the agent. */
  blame: z.enum(['agent', 'system']),
  message: z.string(),
  output: Digest.nullable(),
  /** If the answer was malformed: what the next attempt is told, and the work that it starts from. */
  malformed: z.object({ diagnostic: z.string(), artifact: Digest.nullable() }).optional(),
});
export type Fault = z.infer<typeof Fault>;
