import { z } from 'zod';
import { Version } from './primitives';

const about = { project: z.string() };

const gateTypes = ['gate.opened', 'gate.reminded', 'gate.escalated', 'gate.decided'] as const;
const serviceTypes = [
  'budget.warning',
  'budget.exhausted',
  'service.paused',
  'service.resumed',
] as const;

export const NoticeType = z.enum([...gateTypes, 'goal.closed', ...serviceTypes]);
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
    /** One sentence of Countersign's own. */
    text: z.string(),
    /** The console's page about it. */
    path: z.string(),
  }),
]);
export type Notice = z.infer<typeof Notice>;

/** What a delivery carries: a notice, or an admin's test of one channel. */
export const Carried = z.union([
  Notice,
  z.object({ type: z.literal('channel.test'), ...about, by: z.string() }),
]);
export type Carried = z.infer<typeof Carried>;

/** As the database holds it. */
export const StoredNotice = z.object({ version: Version, notice: Carried });
export type StoredNotice = z.infer<typeof StoredNotice>;
