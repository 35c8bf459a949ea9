import { z } from 'zod';
import { CertificateView } from './certification';
import { Agent, Phase } from './definitions';
import { Sample, Shortlist } from './fit';
import { Count } from './primitives';
import { FitRole, ReputationEvent } from './reputation';

/** What an agent or a team did in one role and domain. */
export const TrackRecord = z.object({
  role: FitRole,
  domain: z.string(),
  all: Sample,
  /** As first choice, and after another had failed, which leaves the harder Goals. */
  first: Sample,
  asFallback: Sample,
  /** The mean cost of a Goal, and all that was spent over the number solved; `null` if unknown. */
  microUsd: Count.nullable(),
  microUsdPerSolved: Count.nullable(),
});
export type TrackRecord = z.infer<typeof TrackRecord>;

export const AgentSummary = z.object({
  name: z.string(),
  project: z.string(),
  description: z.string().nullable(),
  adapter: Agent.shape.adapter,
  model: z.string().nullable(),
  phases: z.array(Phase),
  example: z.boolean(),
  metered: z.boolean(),
  agentVersion: z.string(),
  certificate: CertificateView,
  /** Whether the caller may start an evaluation. */
  canCertify: z.boolean(),
  /** Of this version. There is no score across domains. */
  records: z.array(TrackRecord),
  /** How many results its earlier versions had, and how many of its own came from other projects. */
  earlierResults: Count,
  sharedResults: Count,
});
export type AgentSummary = z.infer<typeof AgentSummary>;

export const AgentView = AgentSummary.extend({
  /** Every version that has a result in this project. */
  versions: z.array(z.object({ agentVersion: z.string(), records: z.array(TrackRecord) })),
  /** The latest in this project, newest first. */
  events: z.array(ReputationEvent.extend({ agentVersion: z.string() })),
});
export type AgentView = z.infer<typeof AgentView>;

export const TeamView = z.object({ name: z.string(), records: z.array(TrackRecord) });
export type TeamView = z.infer<typeof TeamView>;

/** What a Goal with checks, of low risk and with no agent named, would get now; or why it would be refused. */
export const OrderView = z.object({
  shortlist: Shortlist.nullable(),
  problem: z.string().nullable(),
  budgetMicroUsd: Count,
});
export type OrderView = z.infer<typeof OrderView>;

export const Rebuilt = z.object({ receipts: Count, events: Count });
export type Rebuilt = z.infer<typeof Rebuilt>;
