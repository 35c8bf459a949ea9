import { z } from 'zod';
import { Count } from './primitives';

export { MICRO_USD_PER_USD } from './money';

export const Dimension = z.enum(['usd', 'tokens', 'time', 'turns', 'calls']);
export type Dimension = z.infer<typeof Dimension>;

/** What a Goal may spend. `null` sets no limit. */
export const Budget = z.object({
  microUsd: Count,
  tokens: Count.nullable(),
  timeMs: Count,
  turns: Count.nullable(),
  /** Reads, and steps of committed plans. */
  calls: Count.nullable().default(null),
});
export type Budget = z.infer<typeof Budget>;

export const Amounts = z.object({
  microUsd: Count,
  tokens: Count,
  timeMs: Count,
  turns: Count,
  calls: Count,
});
export type Amounts = z.infer<typeof Amounts>;

/** A member's budget or a wider one, which may leave any dimension without a limit. */
export const Limits = Budget.extend({ microUsd: Count.nullable(), timeMs: Count.nullable() });
export type Limits = z.infer<typeof Limits>;

export const Spend = z.object({
  microUsd: Count,
  tokens: Count,
  /** Working time: turns, setup and checks. Waiting is free. */
  timeMs: Count,
  turns: Count,
  /** Capability calls. */
  calls: Count,
  modelCalls: Count,
  /** The part of `microUsd` that was settled at its reservation, since no usage arrived. */
  estimatedMicroUsd: Count,
  /** The part of `microUsd` that providers billed above what was reserved. */
  overrunMicroUsd: Count,
  /** An agent worked on its owner's subscription, so the dollars and tokens leave it out. */
  unmetered: z.boolean(),
});
export type Spend = z.infer<typeof Spend>;

/** Which limit stopped the work, and how much the step that was refused needed of it. */
export const Shortfall = z.object({
  dimension: Dimension,
  needed: Count,
  /** Absent for the Goal's own budget. `text` says which budget it is, and when it renews. */
  scope: z.object({ name: z.string(), text: z.string() }).optional(),
});
export type Shortfall = z.infer<typeof Shortfall>;
