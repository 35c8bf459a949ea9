import { z } from 'zod';
import { InputValue } from './playbook';
import { Count, Digest, Timestamp, Version } from './primitives';
import { Shortcoming, WatchRecord, Window } from './record';

/** What is known of one object in a Round: its records and scores. */
export const ObjectFacts = z.object({
  object: z.string(),
  sources: z.array(z.string()),
  records: Count,
  /** The one that decides: the first to cross the highest red line, or else the highest scoring. */
  record: WatchRecord,
  /** `null` if no dimension has data. */
  score: z.number().nullable(),
  dimensions: z.array(
    z.object({
      name: z.string(),
      weight: z.number(),
      value: z.number().nullable(),
      /** Why it dropped out. */
      missing: z.string().optional(),
      /** What was done to bring it between 0 and 1. */
      note: z.string().optional(),
    }),
  ),
  redLines: z.array(z.object({ when: z.string(), level: z.string() })),
  /** What could not be evaluated, other than for an absent field. `why` repeats it. */
  faults: z.array(z.string()).optional(),
});
export type ObjectFacts = z.infer<typeof ObjectFacts>;

export const Course = z.enum(['observe', 'report', 'advise', 'escalate']);
export type Course = z.infer<typeof Course>;

export const ReasonCode = z.enum([
  'below_levels',
  'no_data',
  'not_worth_attention',
  'baseline',
  'only_recorded',
  'already_reported',
  'acknowledged',
  'closed',
  'cooldown',
  'quiet_hours',
  'attention_spent',
  'level_reached',
  'level_rose',
  'red_line',
  'digest',
  'retry',
  'no_inputs',
]);
export type ReasonCode = z.infer<typeof ReasonCode>;

/** What a Round decided about one object. Silence is one too. */
export const WatchDecision = ObjectFacts.extend({
  level: z.string().nullable(),
  /** What that level cost, or the lowest level if none was paid for. */
  threshold: z.number().nullable(),
  chosen: Course,
  reason: ReasonCode,
  why: z.string(),
  /** It goes out later, in the digest. */
  deferred: z.boolean(),
  /** All four, each with why it won or lost. */
  options: z.array(z.object({ option: Course, chosen: z.boolean(), why: z.string() })),
  gates: z.array(z.object({ gate: z.string(), passed: z.boolean() })),
  /** Reports left today; `null` with no `perDay`. */
  budget: z.object({ before: z.int().nullable(), after: z.int().nullable() }),
});
export type WatchDecision = z.infer<typeof WatchDecision>;

export const Reported = WatchDecision.pick({ object: true, level: true, score: true, why: true });

/** `key` is the same whenever the same act is decided again, so that it is never done twice. */
export const Act = z.discriminatedUnion('kind', [
  z.object({
    kind: z.enum(['report', 'digest']),
    key: z.string(),
    channel: z.string(),
    items: z.array(Reported),
  }),
  z.object({
    kind: z.literal('advise'),
    key: z.string(),
    object: z.string(),
    playbook: z.string(),
    inputs: z.record(z.string(), InputValue),
  }),
  /** About the Watch itself: a source went back, or coverage stays unverified. */
  z.object({ kind: z.literal('alarm'), key: z.string(), channel: z.string(), text: z.string() }),
]);
export type Act = z.infer<typeof Act>;

export const Execution = z.object({
  act: Act,
  status: z.enum(['confirmed', 'unverified']),
  detail: z.string(),
  goal: z.string().nullable(),
});
export type Execution = z.infer<typeof Execution>;

export const Watermark = z.object({
  /** The end of the last window that was collected in full. */
  through: Timestamp,
  /** The latest time that any of its records has had. */
  newest: Timestamp.nullable(),
});
export type Watermark = z.infer<typeof Watermark>;

export const SourceCoverage = z.object({
  name: z.string(),
  status: z.enum(['verified', 'unverified']),
  optional: z.boolean(),
  shortcoming: Shortcoming.nullable(),
  window: Window,
  rows: Count,
  records: Count,
  rejected: Count,
  /** After this Round. */
  watermark: Watermark.nullable(),
  /** A lookup failed, so its rows were not all judged. Pushed rows must be given again. */
  held: z.boolean().optional(),
});
export type SourceCoverage = z.infer<typeof SourceCoverage>;

export const Coverage = z.enum(['verified', 'unverified', 'not_applicable']);
export type Coverage = z.infer<typeof Coverage>;

/** What a Round could not do well. One that recurs becomes a suggestion. */
export const Gap = z.object({
  kind: z.enum(['rejected', 'missing_dimension', 'noise']),
  /** The source and the rejection's code, the dimension, or the level. */
  about: z.string(),
  count: Count,
  text: z.string(),
});
export type Gap = z.infer<typeof Gap>;

/** What a Round found, before anything is done about it. */
export const Findings = z.object({
  coverage: Coverage,
  /** Why it is not `verified`, or what else keeps it from concluding `clear`. */
  reason: z.string().nullable(),
  /** The required sources that did not answer in full. */
  missing: z.array(z.string()),
  conclusion: z.enum(['clear', 'findings', 'unknown']),
  sources: z.array(SourceCoverage),
  records: Count,
  rejected: Count,
  /** The records that `where` left out. */
  filtered: Count,
  chosen: z.record(Course, Count),
  deferred: Count,
  alarms: z.array(z.string()),
  gaps: z.array(Gap),
});
export type Findings = z.infer<typeof Findings>;

export const RoundTrigger = z.enum(['schedule', 'push', 'person']);
export type RoundTrigger = z.infer<typeof RoundTrigger>;

export const RoundStage = z.enum(['queued', 'collect', 'decide', 'act', 'read_back', 'closed']);
export type RoundStage = z.infer<typeof RoundStage>;

/** One line of the closing ledger. */
export const Closing = Findings.extend({
  version: Version,
  round: z.string(),
  /** 0 for a dry run, which is in no ledger. */
  number: Count,
  trigger: RoundTrigger,
  definition: Digest,
  at: Timestamp,
  closedAt: Timestamp,
  /** Its entries in the other two ledgers. */
  evidence: Digest,
  decisions: Digest,
  executions: z.array(Execution),
  handoff: z.array(z.string()).max(15),
});
export type Closing = z.infer<typeof Closing>;
