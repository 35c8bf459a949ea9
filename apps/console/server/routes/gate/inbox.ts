import { placeInInbox } from '@countersign/activities/gates/inbox';
import { GateNarrowing, InboxPlace } from '@countersign/workflows/protocol/inbox';
import { Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateInbox = signedIn
  .input(GateNarrowing.extend({ snoozed: z.boolean().optional(), at: Id.optional() }).prefault({}))
  .output(InboxPlace)
  .query(({ ctx, input }) => placeInInbox(ctx, input));
