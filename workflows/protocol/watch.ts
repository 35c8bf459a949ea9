import { z } from 'zod';
import { documentHeader } from './document';
import { Duration } from './duration';
import { InputValue } from './playbook';
import { Name, Text } from './primitives';
import { Source } from './source';
import { Cel, Cron, Timezone } from './trigger';

const Share = z.number().min(0).max(1);

export const Weekday = z.enum(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']);

const Hours = Text.regex(
  /^(?:[01]?\d|2[0-3]):[0-5]\d ?[-–] ?(?:[01]?\d|2[0-4]):[0-5]\d$/,
  'Give hours as "22:00-07:00"',
);

const Action = z.strictObject({
  notify: Name.optional().describe('A channel'),
  playbook: Name.optional(),
  with: z.record(Text, InputValue).default({}).describe("The Playbook's inputs"),
});

/** It stays on duty. Every weight, threshold and budget is the user's, and has no default. */
export const Watch = z.strictObject({
  kind: z.literal('watch'),
  ...documentHeader,
  name: Name,
  description: Text.max(500).optional(),
  every: Duration.optional(),
  cron: Cron.optional(),
  timezone: Timezone.optional(),
  calendar: z
    .strictObject({
      days: z.array(Weekday).min(1).optional(),
      hours: Hours.optional(),
      except: z.array(z.iso.date()).max(1000).optional().describe('Dates, such as holidays'),
    })
    .optional(),
  baseline: z.boolean().default(false).describe('The first Round records, and reports nothing'),
  sources: z.array(Source).min(1).max(20),
  where: Cel.optional(),
  score: z
    .record(Name, z.strictObject({ weight: z.number().positive(), value: Cel }))
    .default({})
    .describe('Each value is from 0 to 1. The score is their weighted mean'),
  levels: z.record(Name, Share).describe('The score that each level costs'),
  always: z
    .array(z.strictObject({ when: Cel, level: Name }))
    .max(50)
    .default([])
    .describe('Red lines, which set the least level'),
  attention: z
    .strictObject({
      perDay: z.int().nonnegative().optional(),
      cooldown: Duration.optional(),
      quiet: Hours.optional(),
      reserve: Share.optional(),
    })
    .optional(),
  alarmAfter: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe('Unverified Rounds in a row that raise an alarm. Left out: 3'),
  act: z.record(Name, Action).default({}).describe('A level with no entry is only recorded'),
  explain: z
    .strictObject({
      agent: Name,
      budget: z
        .strictObject({
          usd: z.number().nonnegative().max(1_000_000),
          time: Duration.optional().describe('Left out: 10m'),
          tokens: z.int().positive().optional(),
        })
        .describe('For each explanation'),
    })
    .optional()
    .describe('An agent comments on each Round that acted on something new. It decides nothing'),
});
export type Watch = z.infer<typeof Watch>;
