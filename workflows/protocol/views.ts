import { z } from 'zod';
import { Challenge } from './arena';
import { ArenaView, ProposalView } from './arena-views';
import { Artifact } from './artifact';
import { Budget, Spend } from './budget';
import { Contract, Handoff } from './contract';
import { Duty } from './duty';
import { CommitResult, Effect } from './effect';
import { Evidence } from './evidence';
import { Shortlist } from './fit';
import {
  Change,
  GateKind,
  GateOption,
  GateRequest,
  GateStatus,
  Override,
  Verb,
  Vote,
} from './gate';
import { Base, Ending, GoalStatus, Outcome, Stage, Submission } from './goal';
import { PauseView } from './pause';
import { Origin } from './playbook-origin';
import { Count, Digest, Person, Text, Timestamp } from './primitives';
import { Envelope, Receipt } from './receipt';
import { Dissent, Review } from './review';
import { SandboxKind, TurnStatus } from './turn';
import { Ask, RuleName } from './verdict';
import { TurnWait } from './wider-budget';

// What the API answers, and so what `--json` prints. A field is added, and never taken away.

const SpendView = Spend.extend({ usd: z.number() });
export type SpendView = z.infer<typeof SpendView>;

const BudgetView = Budget.extend({ usd: z.number() });
export type BudgetView = z.infer<typeof BudgetView>;

const ArtifactView = Artifact.extend({ digest: Digest });
export type ArtifactView = z.infer<typeof ArtifactView>;

export const GateSummary = z.object({
  id: z.string(),
  kind: GateKind,
  /** The Goal's id. A `change` gate has none, nor a base, a budget or a spend. */
  goal: z.string().nullable(),
  /** The Goal's title, or what a change touches. */
  title: z.string(),
  project: z.string(),
  digest: Digest,
  status: GateStatus,
  url: z.string(),
  /** If it has several, an approval must name one as its `choice`. */
  options: z.array(GateOption),
  /** What approving does, or the question, in one sentence. */
  headline: z.string(),
  request: GateRequest,
  requester: Person,
  openedAt: Timestamp,
  expiresAt: Timestamp,
  closedAt: Timestamp.nullable(),
  snoozedUntil: Timestamp.nullable(),
});
export type GateSummary = z.infer<typeof GateSummary>;

/** How far one rule's ask has got. Its approvers include those that escalation added. */
const Need = Ask.extend({ signed: z.array(Person), missing: Count, escalated: z.boolean() });
export type Need = z.infer<typeof Need>;

export const GateView = GateSummary.extend({
  brief: z.string(),
  constraints: z.array(z.string()),
  prefer: z.array(z.string()),
  /** What setup and agents could reach. */
  hosts: z.array(z.string()),
  base: Base.nullable(),
  /** The Playbook that started its Goal, if one did. */
  origin: Origin.optional(),
  /** At a `submit` gate, what approving sets going. */
  starts: z
    .object({ agents: z.array(z.string()), commands: z.array(z.string()) })
    .nullable()
    .default(null),
  /** The votes that this kind of gate takes, each with a label that names its consequence. */
  choices: z.array(z.object({ verb: Verb, label: z.string(), needsComment: z.boolean() })),
  /** Why the viewer cannot vote; `null` if they can. */
  cannotVote: z.string().nullable(),
  /** What the approver should know first: no checks, edited tests, no sandbox and the like. */
  warnings: z.array(z.string()),
  asks: z.array(Ask),
  votes: z.array(Vote),
  needs: z.array(Need),
  /** Those whose approval would bring an open gate nearer to its quorum. */
  waitingFor: z.array(Person),
  /** Too few people are left to approve it. */
  stranded: z.boolean(),
  /** The rules that allowed or denied it, and the Decision's reason. */
  rules: z.array(RuleName),
  reason: z.string().nullable(),
  override: Override.nullable(),
  /** The option that it was approved with. */
  choice: z.string().nullable(),
  canOverride: z.boolean(),
  supersedes: z.string().nullable(),
  supersededBy: z.string().nullable(),
  /** What is to be adopted or reverted; at other gates, the work so far. */
  artifact: ArtifactView.nullable(),
  /** About that Artifact and about the base. */
  evidence: z.array(Evidence),
  budget: BudgetView.nullable(),
  spent: SpendView.nullable(),
  /** At a `select` gate, its round. */
  arena: ArenaView.nullable().default(null),
  /** At a `select` gate, unless authors are hidden. */
  shortlist: Shortlist.nullable().default(null),
  /** Of that Artifact, with the preferences as the reviewer judged them. */
  review: Review.nullable().default(null),
  dissent: z.array(Dissent).default([]),
  /** What came of it. */
  effects: z.array(Effect),
  goalStatus: GoalStatus.nullable(),
  receipt: z.object({ number: Count, ...Ending.shape }).nullable(),
});
export type GateView = z.infer<typeof GateView>;

export const GoalSummary = z.object({
  id: z.string(),
  project: z.string(),
  title: z.string(),
  url: z.string(),
  status: GoalStatus,
  stage: Stage,
  outcome: Outcome.nullable(),
  reason: z.string().nullable(),
  reverted: z.boolean(),
  requester: Person,
  submittedAt: Timestamp,
  closedAt: Timestamp.nullable(),
  spent: SpendView,
  /** The pause that holds it, if one does. */
  paused: PauseView.nullable(),
});
export type GoalSummary = z.infer<typeof GoalSummary>;

export const TurnView = z.object({
  number: Count,
  duty: Duty.default({ kind: 'write' }),
  agent: z.string(),
  status: z.enum(['queued', 'running', ...TurnStatus.options]),
  /** What a queued turn waits for. */
  waiting: TurnWait.nullable(),
  attempts: Count,
  sandbox: SandboxKind.nullable(),
  startedAt: Timestamp.nullable(),
  endedAt: Timestamp.nullable(),
  /** The agent's own words. */
  summary: z.string().nullable(),
  problem: z.string().nullable(),
  /** The latest lines of scrubbed activity, and how many there have been in all. */
  activity: z.array(z.string()),
  activityCount: Count,
  output: Digest.nullable(),
});
export type TurnView = z.infer<typeof TurnView>;

/** One line of a Goal's story. */
export const TimelineEntry = z.object({
  sequence: Count,
  at: Timestamp,
  type: z.string(),
  text: z.string(),
  tone: z.enum(['plain', 'good', 'bad', 'waiting']),
});
export type TimelineEntry = z.infer<typeof TimelineEntry>;

export const GoalView = GoalSummary.extend({
  submission: Submission,
  /** Only for a Goal that a Playbook started. */
  origin: Origin.optional(),
  base: Base.nullable(),
  /** The first choice, then the fallbacks. */
  agents: z.array(z.object({ name: z.string(), description: z.string().nullable() })),
  /** Why those agents; `null` if the Goal named them all, and while authors are hidden. */
  shortlist: Shortlist.nullable().default(null),
  deadlineAt: Timestamp.nullable(),
  cancelRequested: z.boolean(),
  canCancel: z.boolean(),
  canRevert: z.boolean(),
  budget: BudgetView,
  /** The open ones. */
  gates: z.array(GateSummary),
  closedGates: z.array(GateSummary),
  /** Of an arena's latest round; a Goal for one agent has none. */
  proposals: z.array(ProposalView),
  challenges: z.array(Challenge),
  arena: ArenaView.nullable().default(null),
  /** `null` until it is signed. */
  contract: Contract.nullable().default(null),
  handoffs: z.array(Handoff).default([]),
  reviews: z.array(Review).default([]),
  dissent: z.array(Dissent).default([]),
  turns: z.array(TurnView),
  artifact: ArtifactView.nullable(),
  /** About the latest Artifact and about the base. */
  evidence: z.array(Evidence),
  effects: z.array(Effect),
  /** The plans that its agents committed, oldest first, as they are told of them. */
  commits: z.array(CommitResult.extend({ turn: Count, agent: z.string() })),
  timeline: z.array(TimelineEntry),
  /** The Goal's Receipt, then its follow-ups. */
  receipts: z.array(z.object({ number: Count, url: z.string(), ...Ending.shape })),
});
export type GoalView = z.infer<typeof GoalView>;

export const ReceiptView = z.object({
  digest: Digest,
  envelope: Envelope,
  /** Checked just now, against the installation's public key. */
  signature: z.discriminatedUnion('valid', [
    z.object({ valid: z.literal(true), keyId: z.string(), receipt: Receipt }),
    z.object({ valid: z.literal(false), problem: z.string() }),
  ]),
});
export type ReceiptView = z.infer<typeof ReceiptView>;

export const DefinitionChange = Change.extend({
  /** It has not been made: it waits at this gate. */
  gate: z.object({ id: z.string(), url: z.string() }).optional(),
});
export type DefinitionChange = z.infer<typeof DefinitionChange>;

export const Paging = z.object({
  search: Text.max(200).optional(),
  offset: Count.default(0),
  limit: z.int().min(1).max(500).default(50),
});
export type Paging = z.infer<typeof Paging>;

export const GoalFilter = Paging.extend({
  status: GoalStatus.optional(),
  outcome: Outcome.optional(),
  project: Text.max(200).optional(),
  agent: Text.max(200).optional().describe('One that has had a turn in it'),
  requester: Text.max(320).optional().describe('An email address'),
});
export type GoalFilter = z.infer<typeof GoalFilter>;
