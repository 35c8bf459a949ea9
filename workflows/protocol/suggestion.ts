import { z } from 'zod';
import { Count, DEFAULT_PROJECT, Name, Timestamp, Version } from './primitives';
import { Gap } from './round';

/** A threshold, as `levels.notice`, or a weight, as `score.severity.weight`. */
export const Parameter = z.object({ path: z.string(), before: z.number(), after: z.number() });
export type Parameter = z.infer<typeof Parameter>;

/** What recorded Rounds would have reported, with the Watch as it is and as it would be. */
export const Backtest = z.object({
  rounds: Count,
  reportsBefore: Count,
  reportsAfter: Count,
  /** Of the reports in those Rounds that were marked noise. */
  noise: Count,
  noiseRemoved: Count,
  /** Of those that were marked useful. */
  useful: Count,
  usefulLost: Count,
  /** The first twenty objects that would no longer be reported at their level. */
  dropped: z.array(z.string()),
});
export type Backtest = z.infer<typeof Backtest>;

/** What to do about a gap that recurs. */
export const Remedy = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('parameter'),
    parameters: z.array(Parameter).min(1),
    backtest: Backtest,
  }),
  /** A Goal that drafts the missing tool. It changes nothing in the Watch. */
  z.object({
    kind: z.literal('tool'),
    title: z.string(),
    brief: z.string(),
    agent: Name.optional(),
  }),
]);
export type Remedy = z.infer<typeof Remedy>;

export const Suggestion = z.object({
  version: Version,
  id: z.string(),
  title: z.string(),
  gap: Gap,
  remedy: Remedy,
});
export type Suggestion = z.infer<typeof Suggestion>;

/** `waiting`: at its gate. `stale`: it was made for an older version of the Watch. */
export const SuggestionStatus = z.enum([
  'open',
  'waiting',
  'accepted',
  'rejected',
  'dismissed',
  'stale',
]);
export type SuggestionStatus = z.infer<typeof SuggestionStatus>;

const Link = z.object({ id: z.string(), url: z.string() });

export const SuggestionView = Suggestion.omit({ version: true }).extend({
  project: z.string(),
  watch: z.string(),
  status: SuggestionStatus,
  /** What it would do, in a sentence or two: the backtest, or the Goal. */
  summary: z.string(),
  createdAt: Timestamp,
  /** The name of the person who accepted or dismissed it. */
  by: z.string().nullable(),
  gate: Link.nullable(),
  goal: Link.nullable(),
});
export type SuggestionView = z.infer<typeof SuggestionView>;

export const SuggestionFilter = z.object({
  project: Name.default(DEFAULT_PROJECT),
  watch: Name.optional(),
  status: SuggestionStatus.optional(),
  limit: z.int().min(1).max(500).default(50),
});
export type SuggestionFilter = z.infer<typeof SuggestionFilter>;
