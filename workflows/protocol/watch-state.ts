import { z } from 'zod';
import { Count, Timestamp, Version } from './primitives';
import { ObjectFacts, Watermark } from './round';

export const ObjectStatus = z.enum(['open', 'acknowledged', 'closed']);
export type ObjectStatus = z.infer<typeof ObjectStatus>;

/** An object that has reached a level. */
export const ObjectState = z.object({
  object: z.string(),
  status: ObjectStatus,
  level: z.string(),
  /** Rises each time that it opens again. */
  episode: Count,
  /** The highest level at which a report of this episode is confirmed. */
  reportedLevel: z.string().nullable(),
  reportedAt: Timestamp.nullable(),
  /** Something is owed: it waits for the digest, or an act was not confirmed. */
  owed: z.enum(['digest', 'retry']).nullable(),
  /** As last seen, so that what is owed can be decided again when no source gives it any more. */
  facts: ObjectFacts,
  openedAt: Timestamp,
  closedAt: Timestamp.nullable(),
});
export type ObjectState = z.infer<typeof ObjectState>;

/** What one Round hands to the next, beside the objects. */
export const WatchState = z.object({
  version: Version,
  watermarks: z.record(z.string(), Watermark),
  /** The date in the Watch's zone, and the reports made on it. */
  attention: z.object({ day: z.string(), spent: Count }),
  unverified: z.object({ since: Timestamp, rounds: Count, told: z.boolean() }).nullable(),
});
export type WatchState = z.infer<typeof WatchState>;
