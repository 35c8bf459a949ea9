import { z } from 'zod';
import { Count, Version } from './primitives';
import { Reported } from './round';

const about = { project: z.string() };

const gateTypes = ['gate.opened', 'gate.reminded', 'gate.escalated', 'gate.decided'] as const;
const serviceTypes = [
  'budget.warning',
  'budget.exhausted',
  'service.paused',
  'service.resumed',
  'watch.suggested',
] as const;

export const ROUND_NOTICES = ['watch.reported', 'watch.digest', 'watch.alarm'] as const;

const sentence = {
  /** One sentence of Countersign's own. */
  text: z.string(),
  /** The console's page about it. */
  path: z.string(),
};
const fromRound = { ...about, watch: z.string(), roundId: z.string() };

/** What a channel can ask for. A Watch's reports go to the channel that the Watch names. */
export const NoticeType = z.enum([...gateTypes, 'goal.closed', ...serviceTypes, 'playbook.paused']);
export type NoticeType = z.infer<typeof NoticeType>;

/** Something that people may want to hear of. It names things by id; a channel looks them up. */
export const Notice = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(gateTypes),
    ...about,
    gateId: z.string(),
  }),
  z.object({ type: z.literal('goal.closed'), ...about, goalId: z.string(), run: z.int() }),
  z.object({
    type: z.enum(serviceTypes),
    /** `*` for the whole organization. */
    ...about,
    ...sentence,
  }),
  z.object({ type: z.literal('playbook.paused'), ...about, ...sentence, ownerId: z.string() }),
  z.object({
    type: z.enum(['watch.reported', 'watch.digest']),
    ...fromRound,
    items: z.array(Reported.extend({ title: z.string().nullable().default(null) })),
    /** How many more the Round has. */
    more: Count,
  }),
  z.object({ type: z.literal('watch.alarm'), ...fromRound, text: z.string() }),
]);
export type Notice = z.infer<typeof Notice>;
export type RoundNotice = Extract<Notice, { roundId: string }>;

/** What a delivery carries: a notice, or an admin's test of one channel. */
export const Carried = z.union([
  Notice,
  z.object({ type: z.literal('channel.test'), ...about, by: z.string() }),
]);
export type Carried = z.infer<typeof Carried>;

/** As the database holds it. */
export const StoredNotice = z.object({ version: Version, notice: Carried });
export type StoredNotice = z.infer<typeof StoredNotice>;
