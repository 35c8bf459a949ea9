import { z } from 'zod';
import { Absentee, BarrierKind, TrialResult } from './arena';
import { Budget, Dimension } from './budget';
import { Definition, DefinitionKind } from './definitions';
import { Plan, Step } from './effect';
import { CheckVerdict } from './evidence';
import { LineComment } from './line-comment';
import { Count, Digest, Person, Timestamp, Version } from './primitives';
import { Dissent } from './review';
import { Suggestion } from './suggestion';
import { Ask, RuleName, Verdict } from './verdict';

const request = { version: Version, goal: Digest };

/** What becomes of one definition. */
export const Change = z.object({
  kind: DefinitionKind,
  project: z.string(),
  name: z.string(),
  change: z.enum(['created', 'updated', 'unchanged', 'deleted']),
  before: Definition.nullable(),
  after: Definition.nullable(),
});
export type Change = z.infer<typeof Change>;

/** One round of an arena. The digests name each Proposal, TeamBid and draft Contract whole. */
export const SelectRequest = z.object({
  kind: z.literal('select'),
  ...request,
  round: Count,
  /** Whether the Goal asked for trials. */
  trials: z.boolean(),
  proposals: z.array(
    z.object({
      id: z.string(),
      agent: z.string(),
      digest: Digest,
      trial: TrialResult.nullable(),
      /** Whether an agent that was asked to challenge it answered. */
      examined: z.boolean(),
      challenges: z.array(Dissent),
    }),
  ),
  bids: z.array(
    z.object({ id: z.string(), proposal: z.string(), digest: Digest, contract: Digest }),
  ),
  leftOut: z.array(z.object({ agent: z.string(), role: z.string(), reason: z.string() })),
  absent: z.array(Absentee),
  /** The barriers that closed at their deadline. */
  timedOut: z.array(BarrierKind),
});
export type SelectRequest = z.infer<typeof SelectRequest>;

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
    /** How often the target has moved under an approved plan for this Artifact, and how it last did. */
    replanned: z.object({ times: Count, reason: z.string() }).optional(),
    /** Only if the Goal has a reviewer. `none`: it gave no review of this Artifact. */
    review: z
      .object({ reviewer: z.string(), verdict: z.enum(['pass', 'fail', 'none']) })
      .optional(),
    /** Only if any is open. */
    dissent: z.array(Dissent).optional(),
  }),
  SelectRequest,
  /** A plan other than the adoption: an agent's commit, or the Goal's revert. */
  z.object({
    kind: z.literal('action'),
    ...request,
    run: Count,
    plan: Plan,
    /** A revert has none. `number` counts the Goal's commits from 1. */
    commit: z.object({ number: Count, turn: Count, agent: z.string() }).optional(),
  }),
  /** Whether a step of the plan that `gate` approved has happened. */
  z.object({
    kind: z.literal('unknown'),
    ...request,
    gate: z.string(),
    index: Count,
    attempt: Count,
    step: Step,
    detail: z.string(),
  }),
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
    /** A wider budget ran out. Approving raises nothing, and tries again. */
    scope: z.string().optional(),
    text: z.string().optional(),
    round: Count.optional(),
  }),
  z.object({ kind: z.literal('submit'), ...request }),
  /** The one kind that has no Goal. `by` is the id of whoever asked. */
  z.object({
    kind: z.literal('change'),
    version: Version,
    project: z.string(),
    by: z.string(),
    changes: z.array(Change).min(1),
    /** Only if a Watch suggested it. One for a tool leaves the Watch unchanged, and starts a Goal. */
    suggestion: Suggestion.optional(),
  }),
]);
export type GateRequest = z.infer<typeof GateRequest>;

export const GateKind = z.enum([
  'select',
  'adopt',
  'action',
  'unknown',
  'question',
  'budget',
  'submit',
  'change',
]);
export type GateKind = z.infer<typeof GateKind>;

export const GateStatus = z.enum([
  'open',
  'approved',
  'rejected',
  'revised',
  'answered',
  'expired',
  'cancelled',
  'superseded',
]);
export type GateStatus = z.infer<typeof GateStatus>;

export const Verb = z.enum(['approve', 'reject', 'revise', 'answer']);
export type Verb = z.infer<typeof Verb>;

/** One of the things that approving a gate may mean. `agent` is whose work it concerns. */
export const GateOption = z.object({ id: z.string(), agent: z.string(), label: z.string() });
export type GateOption = z.infer<typeof GateOption>;

/** A gate as the ledger records its opening. */
export const Gate = z.object({
  version: Version,
  id: z.string(),
  digest: Digest,
  request: GateRequest,
  asks: z.array(Ask),
  options: z.array(GateOption).default([]),
  supersedes: z.string().nullable(),
  expiresAt: Timestamp,
  /** Whoever asked for this. In gates from before policy, `null` means the Goal's requester. */
  requester: Person.nullable().default(null),
  /** The digest of the Facts that policy judged, and what it said. */
  facts: Digest.nullable().default(null),
  verdict: Verdict.nullable().default(null),
});
export type Gate = z.infer<typeof Gate>;

/** The id of an option. Only an approval of a gate that has options names one. */
const choice = z.string().optional();

export const Vote = z.object({
  by: Person,
  verb: Verb,
  choice,
  comment: z.string(),
  /** Only if it has any. */
  lineComments: z.array(LineComment).optional(),
  at: Timestamp,
});
export type Vote = z.infer<typeof Vote>;

/** An admin's approval, in place of the votes that the rules asked for. */
export const Override = z.object({ by: Person, choice, reason: z.string(), at: Timestamp });
export type Override = z.infer<typeof Override>;

/** How a gate closed: by whose votes, by which rules, or by whose override. */
export const Decision = z.object({
  version: Version,
  gate: z.string(),
  kind: GateKind,
  digest: Digest,
  status: GateStatus.exclude(['open']),
  /** With the approvers that escalation added. */
  asks: z.array(Ask),
  votes: z.array(Vote),
  /** The rules that allowed or denied it. */
  rules: z.array(RuleName).default([]),
  /** Why it was denied, why a change could not be made, or why a selection went as it did. */
  reason: z.string().nullable().default(null),
  override: Override.nullable().default(null),
  choice,
  /** At a `select` gate, the options that were not chosen. */
  lost: z.array(z.string()).optional(),
  /** The objections that an approval left open. */
  dissent: z.array(Dissent).optional(),
});
export type Decision = z.infer<typeof Decision>;

const aboutGate = { version: Version, gate: z.string() };

/** A vote that left its gate open, or one that was struck out. The last is in the Decision. */
export const VoteRecord = Vote.extend(aboutGate);

export const Reminder = z.object({ ...aboutGate, number: Count });

/** `stranded`: too few people are left to approve, even so, and the admins are told. */
export const Escalation = z.object({
  ...aboutGate,
  cause: z.enum(['time', 'unreachable', 'stranded']),
  rules: z.array(RuleName),
  to: z.array(z.string()),
});
export type Escalation = z.infer<typeof Escalation>;

/** A deny rule stopped an approved plan just before one of its steps. */
export const Denial = z.object({ ...aboutGate, rules: z.array(RuleName), reason: z.string() });
