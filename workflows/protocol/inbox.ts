import { z } from 'zod';
import { GateKind } from './gate';
import { Count, Text } from './primitives';

export const GateNarrowing = z.object({
  search: Text.max(200).optional(),
  kind: GateKind.optional(),
  project: Text.max(200).optional(),
});
export type GateNarrowing = z.infer<typeof GateNarrowing>;

/** One person's Inbox, as seen from one gate. */
export const InboxPlace = z.object({
  count: Count,
  /** Counted from 1; `null` if the gate is not in the Inbox. */
  place: Count.nullable(),
  previous: z.string().nullable(),
  /** After the last comes the first. `null` if no other gate waits. */
  next: z.string().nullable(),
});
export type InboxPlace = z.infer<typeof InboxPlace>;
