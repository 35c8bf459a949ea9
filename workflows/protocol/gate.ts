import { z } from 'zod';
import { Budget, Dimension } from './budget';
import { Plan } from './effect';
import { CheckVerdict } from './evidence';
import { Count, Digest, Person, Timestamp, Version } from './primitives';
import { Ask } from './verdict';

const request = { version: Version, goal: Digest };

/** Exactly what a gate asks. Its digest is what a vote names; spend and time are no part of it. */
export const GateRequest = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('adopt'),
    ...request,
    plan: Plan,
    checks: z.array(
      z.object({ name: z.string(), run: z.string(), before: CheckVerdict, after: CheckVerdict }),
    ),
    editedTests: z.array(z.string()),
  }),
  /** A plan other than the adoption, such as its revert. */
  z.object({ kind: z.literal('action'), ...request, run: Count, plan: Plan }),
  z.object({
    kind: z.literal('question'),
    ...request,
    turn: Count,
    agent: z.string(),
    question: z.string(),
  }),
  z.object({
    kind: z.literal('budget'),
    ...request,
    turn: Count,
    dimension: Dimension,
    from: Budget,
    to: Budget,
  }),
]);
export type GateRequest = z.infer<typeof GateRequest>;

export const GateKind = z.enum(['adopt', 'action', 'question', 'budget']);
export type GateKind = z.infer<typeof GateKind>;

export const GateStatus = z.enum([
  'open',
  'approved',
  'rejected',
  'revised',
  'answered',
  'expired',
  'cancelled',
]);
export type GateStatus = z.infer<typeof GateStatus>;

export const Verb = z.enum(['approve', 'reject', 'revise', 'answer']);
export type Verb = z.infer<typeof Verb>;

/** A gate as the ledger records its opening. */
export const Gate = z.object({
  version: Version,
  id: z.string(),
  digest: Digest,
  request: GateRequest,
  asks: z.array(Ask),
  supersedes: z.string().nullable(),
  expiresAt: Timestamp,
});
export type Gate = z.infer<typeof Gate>;

export const Vote = z.object({ by: Person, verb: Verb, comment: z.string(), at: Timestamp });
export type Vote = z.infer<typeof Vote>;

/** How a gate closed, and by whose votes. */
export const Decision = z.object({
  version: Version,
  gate: z.string(),
  kind: GateKind,
  digest: Digest,
  status: GateStatus.exclude(['open']),
  asks: z.array(Ask),
  votes: z.array(Vote),
});
export type Decision = z.infer<typeof Decision>;
