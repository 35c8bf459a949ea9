import { z } from 'zod';
import { TrialResult } from './arena';
import { AuditFilter } from './audit';
import { Effect } from './effect';
import { Evidence } from './evidence';
import { Decision, GateKind } from './gate';
import { Count, Digest, Person, Text, Timestamp } from './primitives';

/** `nobody`: the gate expired, or was cancelled or superseded. */
export const DecidedBy = z.enum(['people', 'rule', 'override', 'nobody']);
export type DecidedBy = z.infer<typeof DecidedBy>;

export const DecisionFilter = AuditFilter.pick({ project: true }).extend({
  since: AuditFilter.shape.since.describe('Decided from this time on'),
  until: AuditFilter.shape.until.describe('Decided before this time'),
  person: Text.min(1).max(320).optional().describe('The email of someone who voted or overrode'),
  kind: GateKind.optional(),
  status: Decision.shape.status.optional(),
  by: DecidedBy.optional(),
});
export type DecisionFilter = z.infer<typeof DecisionFilter>;

/** A Decision, with what it was about and what was known when it was made. */
export const DecisionView = Decision.pick({
  gate: true,
  kind: true,
  digest: true,
  status: true,
  asks: true,
  votes: true,
  rules: true,
  reason: true,
  override: true,
}).extend({
  at: Timestamp,
  by: DecidedBy,
  url: z.string(),
  project: z.string(),
  goal: z.string().nullable(),
  title: z.string(),
  requester: Person,
  /** What approving does, or the question. */
  consequence: z.string(),
  /** The option that it was approved with. */
  chosen: z.string().nullable(),
  /** Of an adoption, or of the selected Proposal's trial; otherwise `null`. */
  checks: TrialResult.shape.checks.nullable(),
  artifact: Digest.nullable(),
  /** Only what was on record before the Decision. */
  evidence: z.array(Evidence),
  effects: z.array(Effect),
  receipt: Count.nullable(),
});
export type DecisionView = z.infer<typeof DecisionView>;

/** What one person or rule said. `email` is `null` for a rule. */
export const Decider = z.object({
  name: z.string(),
  email: z.string().nullable(),
  approved: Count,
  rejected: Count,
  other: Count,
});
export type Decider = z.infer<typeof Decider>;

export const DecisionTotals = z.object({
  all: Count,
  approved: Count,
  rejected: Count,
  by: z.record(DecidedBy, Count),
  /** The busiest first. */
  deciders: z.array(Decider),
});
export type DecisionTotals = z.infer<typeof DecisionTotals>;

export const DecisionPage = z.object({
  decisions: z.array(DecisionView),
  totals: DecisionTotals,
  /** If the period holds too many to count: only those after this time were looked at. */
  cutAt: Timestamp.nullable(),
});
export type DecisionPage = z.infer<typeof DecisionPage>;
