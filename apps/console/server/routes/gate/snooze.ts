import { showGate } from '@countersign/activities/gates/show-gate';
import { snoozeGate } from '@countersign/activities/gates/snooze-gate';
import { Id, Timestamp } from '@countersign/workflows/protocol/primitives';
import { GateView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateSnooze = signedIn
  .input(z.object({ id: Id, until: Timestamp.nullable() }))
  .output(GateView)
  .mutation(async ({ ctx, input }) => {
    await snoozeGate(ctx, input.id, input.until);
    return showGate(ctx, input.id);
  });
