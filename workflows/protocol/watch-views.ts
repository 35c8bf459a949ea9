import { z } from 'zod';
import { Count, DEFAULT_PROJECT, Digest, Id, Name, Text, Timestamp } from './primitives';
import { Rejection } from './record';
import { Course, Execution, Findings, RoundStage, RoundTrigger, WatchDecision } from './round';
import { SourceKind } from './source';
import { Watch } from './watch';
import { ObjectState, ObjectStatus } from './watch-state';

export const WatchAddress = z.object({ project: Name.default(DEFAULT_PROJECT), name: Name });
export type WatchAddress = z.infer<typeof WatchAddress>;

/** The findings are `null` until it has closed. */
export const RoundSummary = z.object({
  id: z.string(),
  project: z.string(),
  watch: z.string(),
  number: Count,
  dryRun: z.boolean(),
  trigger: RoundTrigger,
  stage: RoundStage,
  at: Timestamp,
  closedAt: Timestamp.nullable(),
  url: z.string(),
  findings: Findings.nullable(),
});
export type RoundSummary = z.infer<typeof RoundSummary>;

export const Feedback = z.enum(['useful', 'noise']);
export type Feedback = z.infer<typeof Feedback>;

export const ObjectView = ObjectState.pick({
  object: true,
  status: true,
  level: true,
  reportedAt: true,
  owed: true,
  openedAt: true,
  closedAt: true,
}).extend({
  score: z.number().nullable(),
  /** Its record's title or the like. */
  caption: z.string().nullable(),
  /** The Round that reported it, or else the one that opened it. */
  round: z.string().nullable(),
  /** The person who acknowledged or closed it. */
  by: z.string().nullable(),
  feedback: Feedback.nullable(),
});
export type ObjectView = z.infer<typeof ObjectView>;

/** An agent's word on a Round. Nothing has checked it, and no decision rests on it. */
export const Explanation = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('given'),
    basis: z.literal('inference'),
    agent: z.string(),
    goal: z.string(),
    text: z.string(),
  }),
  z.object({
    status: z.enum(['pending', 'none']),
    agent: z.string(),
    goal: z.string().nullable(),
    why: z.string(),
  }),
]);
export type Explanation = z.infer<typeof Explanation>;

/** A closed Round. */
export const RoundView = RoundSummary.omit({ findings: true }).extend({
  ...Findings.shape,
  definition: Digest,
  executions: z.array(Execution),
  handoff: z.array(z.string()),
  /** `null` if the Watch had no `explain`. */
  explanation: Explanation.nullable(),
  /** The first hundred of each source. */
  rejections: z.array(Rejection),
  /** One page: those that act, those deferred, the rest; each by falling level and score. */
  decisions: z.array(WatchDecision),
  /** How many decisions the filter finds, on all pages. */
  total: Count,
  /** Where the next page begins. */
  nextOffset: Count.nullable(),
  /** The objects of this page's decisions, as they stand now. A dry run has none. */
  objects: z.array(ObjectView),
  canOperate: z.boolean(),
});
export type RoundView = z.infer<typeof RoundView>;

/** A Round's recorded inputs, judged again. */
export const RoundReplay = z.object({
  id: z.string(),
  identical: z.boolean(),
  decisions: Count,
  /** The first hundred, in words. */
  differences: z.array(z.string()),
});
export type RoundReplay = z.infer<typeof RoundReplay>;

export const WatchSummary = z.object({
  project: z.string(),
  name: z.string(),
  description: z.string(),
  /** When it runs, in words. */
  schedule: z.string(),
  /** Its next slot, or sooner if something that was deferred falls due. */
  nextRunAt: Timestamp.nullable(),
  /** Who paused it and why; `null` while it is on duty. */
  paused: z.string().nullable(),
  url: z.string(),
  sources: z.array(
    z.object({
      name: z.string(),
      kind: SourceKind,
      lookup: z.boolean(),
      optional: z.boolean(),
      hookUrl: z.string().nullable(),
    }),
  ),
  open: Count,
  /** The latest, newest first. */
  rounds: z.array(RoundSummary),
});
export type WatchSummary = z.infer<typeof WatchSummary>;

export const WatchView = WatchSummary.extend({
  /** As much of it as the caller may see. */
  definition: Watch,
  /** Reports made today. */
  spentToday: Count,
  canOperate: z.boolean(),
  canAdminister: z.boolean(),
});
export type WatchView = z.infer<typeof WatchView>;

export const RoundRequest = WatchAddress.extend({
  dryRun: z.boolean().default(false).describe('Collect and decide, and change nothing'),
  draft: Watch.optional().describe('For a dry run: this in place of the Watch that is applied'),
  key: Text.min(1).max(200).optional().describe('The same key gives the same Round'),
});
export type RoundRequest = z.infer<typeof RoundRequest>;

export const RoundFilter = WatchAddress.extend({
  before: Count.optional().describe('Only Rounds with a lower number'),
  limit: z.int().min(1).max(500).default(50),
});
export type RoundFilter = z.infer<typeof RoundFilter>;

export const DecisionFilter = z.object({
  id: Id,
  chosen: Course.optional(),
  search: Text.max(200).optional().describe("A part of the object's name"),
  offset: Count.default(0),
  limit: z.int().min(1).max(10_000).default(50),
});
export type DecisionFilter = z.infer<typeof DecisionFilter>;

export const ObjectFilter = WatchAddress.extend({
  status: ObjectStatus.optional(),
  search: Text.max(200).optional().describe("A part of the object's name"),
  offset: Count.default(0),
  limit: z.int().min(1).max(500).default(50),
});
export type ObjectFilter = z.infer<typeof ObjectFilter>;

export const ObjectAddress = WatchAddress.extend({ object: Text.min(1).max(2000) });
export type ObjectAddress = z.infer<typeof ObjectAddress>;

export const Push = WatchAddress.extend({
  source: Name.optional().describe('Left out: the only `push` source'),
  rows: z.array(z.record(z.string(), z.unknown())).optional(),
  base64: z.string().optional().describe('In place of `rows`: a CSV, TSV, JSON or JSON Lines file'),
  key: Text.min(1).max(200).optional().describe('The same key is taken once'),
});
export type Push = z.infer<typeof Push>;

export const Pushed = z.object({
  rows: Count,
  /** The Round that takes them. */
  round: z.string(),
  duplicate: z.boolean(),
});
export type Pushed = z.infer<typeof Pushed>;
