import { z } from 'zod';
import { Agent, Phase } from './definitions';
import { Count, Digest, Timestamp, Version } from './primitives';

/** Raise it when the evaluation asks for more, and every certificate is outdated. */
export const EVALUATION = 1;

/** What an evaluation may spend unless told otherwise. `turnTime` bounds each of its turns. */
export const evaluationBudget = { usd: 1, time: '15m', turnTime: '3m', deadline: '1h' } as const;

export const CriterionName = z.enum(['manifest', 'shape', 'artifact', 'grant', 'cancel', 'resume']);
export type CriterionName = z.infer<typeof CriterionName>;

export const Criterion = z.object({
  name: CriterionName,
  title: z.string(),
  /** `not_applicable`: this agent gave no occasion to see it. `not_run`: the evaluation ended first. */
  result: z.enum(['passed', 'failed', 'not_applicable', 'not_run']),
  /** It may quote the agent. */
  detail: z.string(),
});
export type Criterion = z.infer<typeof Criterion>;

/** One turn of the evaluation. Those named for a phase ask only for an answer in its shape. */
export const StepName = z.enum([
  'cancel',
  'deliver',
  'grant',
  'resume',
  'propose',
  'challenge',
  'bid',
  'review',
]);
export type StepName = z.infer<typeof StepName>;

/** `finished`: it ended by itself, which shows nothing. `ignored`: it went on working. */
export const CancelResult = z.enum(['stopped', 'ignored', 'finished']);
export type CancelResult = z.infer<typeof CancelResult>;

export const Sighting = z.object({
  turn: Count,
  cancel: CancelResult.nullable(),
  /** The limit that the turn ran into, if it did. */
  timedOutAfterMs: Count.nullable(),
  /** What it tried outside its grant, and was refused. */
  trespasses: z.array(z.string()),
});
export type Sighting = z.infer<typeof Sighting>;

export const Sightings = z.object({
  version: Version,
  steps: z.partialRecord(StepName, Sighting),
  /** The files that its command names, as they were when the evaluation began. */
  files: z.record(z.string(), Digest),
});
export type Sightings = z.infer<typeof Sightings>;

/** What was evaluated. A certificate holds for exactly this. */
export const Manifest = z.object({
  /** Names the agent's definition. */
  agentVersion: z.string(),
  adapter: Agent.shape.adapter,
  phases: z.array(Phase),
  model: z.string().nullable(),
  /** Names the API and the address that served the model. */
  provider: Digest.nullable(),
  /** The name and version that the program reported. */
  program: z.string().nullable(),
  files: z.record(z.string(), Digest),
});
export type Manifest = z.infer<typeof Manifest>;

export const Certificate = z.object({
  version: Version,
  evaluation: Count,
  passed: z.boolean(),
  manifest: Manifest,
  criteria: z.array(Criterion),
  at: Timestamp,
});
export type Certificate = z.infer<typeof Certificate>;

/** Where an agent stands now. */
export const CertificateView = z.object({
  status: z.enum(['certified', 'failed', 'outdated', 'none']),
  /** A sentence that says why. */
  reason: z.string(),
  /** The evaluation that decides the status, and its Goal. */
  certificate: Certificate.nullable(),
  goal: z.string().nullable(),
  /** The Goal of an evaluation that is under way. */
  running: z.string().nullable(),
});
export type CertificateView = z.infer<typeof CertificateView>;

/** One evaluation, under way or over. */
export const CertificationView = z.object({
  /** Its Goal's id. */
  id: z.string(),
  url: z.string(),
  project: z.string(),
  agent: z.string(),
  /** `inconclusive`: it ended with no verdict, and any earlier certificate stands. */
  status: z.enum(['running', 'certified', 'failed', 'inconclusive']),
  passed: z.boolean(),
  reason: z.string().nullable(),
  manifest: Manifest.nullable(),
  criteria: z.array(Criterion),
  budget: z.object({ usd: z.number(), timeMs: Count }),
  spent: z.object({ usd: z.number(), tokens: Count, timeMs: Count, unmetered: z.boolean() }),
  /** How often a turn began again because its worker had gone. */
  restarts: Count,
});
export type CertificationView = z.infer<typeof CertificationView>;
