import { z } from 'zod';
import { Medium } from './channel';
import { NoticeType, ROUND_NOTICES } from './notice';
import { Count, Name, Timestamp } from './primitives';
import { Paging } from './views';

export const DeliveryStatus = z.enum(['pending', 'sent', 'skipped', 'failed']);
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;

/** One notice on its way to one recipient of one channel. */
export const DeliveryView = z.object({
  id: z.string(),
  project: z.string(),
  channel: z.string(),
  medium: Medium,
  recipient: z.string(),
  event: z.enum([...NoticeType.options, ...ROUND_NOTICES, 'channel.test', 'card.updated']),
  /** The console's page about what it tells. */
  path: z.string(),
  status: DeliveryStatus,
  attempts: Count,
  /** What went wrong at the last attempt. */
  error: z.string().nullable(),
  /** Why it was skipped. */
  reason: z.string().nullable(),
  createdAt: Timestamp,
  nextAttemptAt: Timestamp.nullable(),
  endedAt: Timestamp.nullable(),
});
export type DeliveryView = z.infer<typeof DeliveryView>;

export const DeliveryFilter = Paging.omit({ search: true }).extend({
  project: Name.optional(),
  channel: Name.optional(),
  status: DeliveryStatus.optional(),
  /** Those that have failed, and those that are being tried again. */
  failing: z.boolean().optional(),
});
export type DeliveryFilter = z.infer<typeof DeliveryFilter>;

export const ChannelView = z.object({
  project: z.string(),
  name: z.string(),
  medium: Medium,
  /** `null` when it writes to whoever is concerned. */
  recipients: z.array(z.string()).nullable(),
  events: z.array(NoticeType),
  failing: Count,
  lastSentAt: Timestamp.nullable(),
});
export type ChannelView = z.infer<typeof ChannelView>;
