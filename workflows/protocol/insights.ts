import { z } from 'zod';
import { GateKind } from './gate';
import { Count, DEFAULT_PROJECT, Name, Version } from './primitives';
import { Timezone } from './trigger';

// These figures are exported, so no field here may hold free text: only numbers, dates and enums.

/** With fewer, a figure is `null`. A comparison needs `toCompare` Goals on each side. */
export const leastSamples = { toShow: 5, toCompare: 10 } as const;

/** Arenas must adopt this share more than one agent does, or else cost at most this many times as much. */
export const stopRule = { leastGain: 0.1, mostCostRatio: 2.5 } as const;

export const InsightsQuery = z.object({
  days: z.int().min(1).max(366).default(30),
  project: Name.optional().describe(`Such as ${DEFAULT_PROJECT}. Left out: all that you may see`),
  timezone: Timezone.optional(),
});
export type InsightsQuery = z.infer<typeof InsightsQuery>;

const Day = z.iso.date();
const Figure = z.number().nullable();

/** `count` of `of`, with the 95% Wilson interval of the share. */
export const Rate = z.object({ count: Count, of: Count, share: Figure, low: Figure, high: Figure });
export type Rate = z.infer<typeof Rate>;

/** What the metered Goals cost, whatever came of them, for each of their results that stands. */
export const Cost = z.object({
  microUsd: Count,
  goals: Count,
  adopted: Count,
  microUsdPerAdopted: Figure,
  /** Left out of all the above, since their cost is unknown. */
  unmeteredGoals: Count,
});
export type Cost = z.infer<typeof Cost>;

export const Wait = z.object({ gates: Count, medianMs: Figure, p90Ms: Figure });
export type Wait = z.infer<typeof Wait>;

export const ReworkCause = z.enum(['checks', 'review', 'revision', 'takeover', 'takenBack']);
export type ReworkCause = z.infer<typeof ReworkCause>;

const Side = z.object({ adoption: Rate, meteredGoals: Count, microUsdPerGoal: Figure });

export const Comparison = z.object({
  arena: Side,
  /** Goals with no arena, in the domains that had one. */
  single: Side,
  /** The arenas' adoption rate over the others', less one. `null` too if the others' is 0. */
  gain: Figure,
  /** `null` too if the others cost nothing. */
  costRatio: Figure,
  verdict: z.enum(['too_little_data', 'cost_unknown', 'keep', 'stop']),
});
export type Comparison = z.infer<typeof Comparison>;

export const Insights = z.object({
  version: Version,
  /** The first and the last day, in the zone that was asked for. */
  from: Day,
  to: Day,
  /** Goals that closed in those days. `capped`: there were more, and these are the latest. */
  goals: Count,
  capped: z.boolean(),
  adoption: Rate,
  cost: Cost,
  waiting: Wait.extend({
    byKind: z.array(Wait.extend({ kind: GateKind })),
    /** How many waited up to that long, and longer than the band before. `null` has no end. */
    bands: z.array(z.object({ upToMs: Count.nullable(), gates: Count })),
    decidedByRule: Count,
    expired: Count,
    open: Count,
    oldestOpenMs: Figure,
  }),
  rework: Rate.extend({ causes: z.array(z.object({ cause: ReworkCause, goals: Count })) }),
  comparison: Comparison,
  periodDays: Count,
  periods: z.array(
    z.object({
      from: Day,
      adopted: Count,
      notAdopted: Count,
      microUsd: Count,
      microUsdPerAdopted: Figure,
    }),
  ),
});
export type Insights = z.infer<typeof Insights>;
