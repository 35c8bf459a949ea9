import { z } from 'zod';
import { Count, Timestamp, Version } from './primitives';
import { ObjectFacts, Watermark } from './round';

export const ObjectStatus = z.enum(['open', 'acknowledged', 'closed']);
export type ObjectStatus = z.infer<typeof ObjectStatus>;

/** An object that has reached a level. */
export const ObjectState = z.object({
  object: z.string(),
  status: ObjectStatus,
  /** The highest of this episode, or the one at which something is owed. */
  level: z.string(),
  /** Rises each time that it opens again. */
  episode: Count,
  /** The highest level at which a report of this episode is confirmed. */
  reportedLevel: z.string().nullable(),
  reportedAt: Timestamp.nullable(),
  /** Something is owed: it waits for the digest or its cooldown, or an act was not confirmed. */
  owed: z.enum(['digest', 'cooldown', 'retry']).nullable(),
  /** With `retry`: the message that carries its report, and its Playbook's start, until confirmed. */
  pending: z
    .object({
      message: z
        .object({ kind: z.enum(['report', 'digest']), key: z.string(), channel: z.string() })
        .nullable(),
      advice: z.string().nullable(),
    })
    .optional(),
  /** The last report of an earlier episode, from which the cooldown runs. */
  earlier: z.object({ level: z.string(), at: Timestamp }).optional(),
  /** It was there when the Watch first looked. */
  baseline: z.boolean().optional(),
  /** A Round, and not only a person, has found that it is over. */
  cleared: z.boolean().optional(),
  /** The latest time that one of its rows has given. */
  newest: Timestamp.optional(),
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
  /** The sources that have given a whole answer, and so are past their baseline. */
  answered: z.array(z.string()).optional(),
  /** For each source that has gone back, the time that it fell to. */
  fallen: z.record(z.string(), Timestamp).optional(),
  /** Alarms that are not confirmed yet. */
  alarms: z.array(z.object({ key: z.string(), channel: z.string(), text: z.string() })).optional(),
  /** Since when something has waited for the digest. */
  waitingSince: Timestamp.optional(),
  /** The earliest end of a cooldown that holds a report, or of the quiet hours that hold a retry. */
  releaseAt: Timestamp.optional(),
});
export type WatchState = z.infer<typeof WatchState>;
