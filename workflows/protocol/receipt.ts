import { z } from 'zod';
import { Absentee, Challenge, Proposal, TeamBid, TrialResult } from './arena';
import { FileChange } from './artifact';
import { Budget, Spend } from './budget';
import { Handoff } from './contract';
import { Effect } from './effect';
import { Evidence } from './evidence';
import { Shortlist } from './fit';
import { Decision } from './gate';
import { Base, Ending } from './goal';
import { Link } from './ledger';
import { Origin } from './playbook-origin';
import { Count, Digest, GitId, Person, Timestamp, Version } from './primitives';
import { PullRequestEnd } from './pull-request';
import { Dissent, Review } from './review';
import { Fault, Turn } from './turn';

export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
export const PREDICATE_TYPE = 'urn:countersign:receipt:v1';

/** The whole story of a Goal, or of what followed it. It is the Statement's predicate. */
export const Receipt = z.object({
  version: Version,
  installation: z.string(),
  number: z.int().positive(),
  /** The digest of the installation's Statement before this one. */
  previous: Digest.nullable(),
  /** For a follow-up, the digest of the Goal's first Statement. */
  follows: Digest.nullable(),
  ...Ending.shape,
  goal: z.object({
    id: z.string(),
    project: z.string(),
    title: z.string(),
    domain: z.string(),
    requester: Person,
    /** Only for a Goal that a Playbook started. */
    origin: Origin.optional(),
    /** The frozen Goal, its base and its Contract; `null` if it ended before it was frozen. */
    digest: Digest.nullable(),
    base: Base.nullable(),
    contract: Digest.nullable(),
  }),
  startedAt: Timestamp,
  closedAt: Timestamp,
  agents: z.array(
    z.object({
      name: z.string(),
      digest: Digest,
      adapter: z.string(),
      profile: z.string().nullable(),
      model: z.string().nullable(),
    }),
  ),
  /** Why those agents. A follow-up has none. */
  shortlist: Shortlist.optional(),
  turns: z.array(Turn.omit({ answer: true })),
  /** What each turn that called a model cost. */
  costs: z.array(z.object({ turn: Count, microUsd: Count })).optional(),
  /** The last Artifact, whether or not it was adopted. */
  artifact: z
    .object({ digest: Digest, agent: z.string(), tree: GitId, files: z.array(FileChange) })
    .nullable(),
  evidence: z.array(Evidence),
  /** Every round of its arena: the losers too. */
  proposals: z
    .array(Proposal.extend({ selected: z.boolean(), result: TrialResult.nullable() }))
    .default([]),
  challenges: z.array(Challenge).default([]),
  bids: z.array(TeamBid).default([]),
  absent: z.array(Absentee).default([]),
  handoffs: z.array(Handoff).default([]),
  reviews: z.array(Review).default([]),
  /** What was still open at the end. */
  dissent: z.array(Dissent).default([]),
  decisions: z.array(Decision),
  effects: z.array(Effect),
  faults: z.array(Fault),
  /** Only in the follow-up that tells of a pull request's end. */
  pullRequest: PullRequestEnd.optional(),
  budget: Budget,
  spent: Spend.extend({ usd: z.number() }),
  /** The Goal's chain so far: every object by digest. */
  ledger: z.object({ head: Digest, length: Count, links: z.array(Link) }),
});
export type Receipt = z.infer<typeof Receipt>;

export const Statement = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(z.object({ name: z.string(), digest: z.record(z.string(), z.string()) })).min(1),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: Receipt,
});
export type Statement = z.infer<typeof Statement>;

/** A DSSE envelope. */
export const Envelope = z.strictObject({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.base64(),
  signatures: z.array(z.strictObject({ keyid: z.string(), sig: z.base64() })).min(1),
});
export type Envelope = z.infer<typeof Envelope>;
