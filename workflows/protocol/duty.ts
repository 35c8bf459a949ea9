import { z } from 'zod';
import { Count } from './primitives';

/** Each request to revise at the `select` gate starts another round. The first is 1. */
const inRound = { round: Count };

/** What one turn is for. Only `write` changes the Artifact, and only it may commit plans. */
export const Duty = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('write') }),
  /** A member's part, which ends in a Handoff. */
  z.object({ kind: z.literal('assist'), role: z.string() }),
  z.object({ kind: z.literal('review') }),
  z.object({ kind: z.literal('propose'), ...inRound }),
  /** Makes the change that the agent proposed, if it did not make it while proposing. */
  z.object({ kind: z.literal('trial'), ...inRound }),
  z.object({ kind: z.literal('challenge'), ...inRound }),
  z.object({ kind: z.literal('bid'), ...inRound }),
]);
export type Duty = z.infer<typeof Duty>;
