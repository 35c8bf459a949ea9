import { z } from 'zod';
import { Amounts, Limits } from './budget';
import { documentHeader } from './document';
import { Duration } from './duration';
import { Count, Name, Text, Timestamp } from './primitives';

export const ScopeName = Text.refine(
  (scope) =>
    scope === 'organization' ||
    Name.safeParse(/^(?:project|agent|playbook|watch):(.*)$/.exec(scope)?.[1]).success,
  'Give organization, project:NAME, agent:NAME, playbook:NAME or watch:NAME',
);

/** A `kind: budget` document: what many Goals together may spend in a day or a month. */
export const WiderBudget = z
  .strictObject({
    kind: z.literal('budget'),
    ...documentHeader,
    name: Name,
    scope: ScopeName.describe(
      "organization, project:NAME, or agent:NAME, playbook:NAME or watch:NAME in this document's project",
    ),
    period: z.enum(['day', 'month']),
    usd: z.number().nonnegative().max(1_000_000_000).optional(),
    tokens: z.int().nonnegative().optional(),
    time: Duration.optional(),
    turns: z.int().nonnegative().optional(),
    calls: z.int().nonnegative().optional().describe('Capability calls'),
  })
  .refine(
    ({ usd, tokens, time, turns, calls }) =>
      (usd ?? tokens ?? time ?? turns ?? calls) !== undefined,
    {
      path: ['usd'],
      error: 'Add a limit: usd, tokens, time, turns or calls',
    },
  );
export type WiderBudget = z.infer<typeof WiderBudget>;

export const WiderBudgetView = z.object({
  definition: WiderBudget,
  limit: Limits,
  spent: Amounts,
  /** The worst case of the calls under way. */
  reserved: Amounts.pick({ microUsd: true, tokens: true }),
  startedAt: Timestamp,
  renewsAt: Timestamp,
  timezone: z.string(),
  /** Each hour of a day or day of a month that has begun, with all that was spent by `at`. */
  burn: z.array(Amounts.extend({ at: Timestamp })),
  canEdit: z.boolean(),
});
export type WiderBudgetView = z.infer<typeof WiderBudgetView>;

export const DailySpend = z.object({
  timezone: z.string(),
  days: z.array(Amounts.extend({ date: z.iso.date() })),
});
export type DailySpend = z.infer<typeof DailySpend>;

/** Why a turn has not started. */
export const TurnWait = z.object({
  for: z.enum(['slot', 'resume', 'worker']),
  /** In the line for a slot, from 1. */
  place: Count.nullable(),
  text: z.string(),
});
export type TurnWait = z.infer<typeof TurnWait>;

export const QueueView = z.object({
  limits: z.object({ organization: Count, project: Count, agent: Count }).partial(),
  /** Those that run, then those that wait, oldest first. */
  turns: z.array(
    z.object({
      goal: z.string(),
      title: z.string(),
      project: z.string(),
      number: Count,
      agent: z.string(),
      queuedAt: Timestamp,
      waiting: TurnWait.nullable(),
    }),
  ),
});
export type QueueView = z.infer<typeof QueueView>;
