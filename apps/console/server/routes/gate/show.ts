import { showGate } from '@countersign/activities/gates/show-gate';
import { Id } from '@countersign/workflows/protocol/primitives';
import { GateView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateShow = signedIn
  .input(z.object({ id: Id }))
  .output(GateView)
  .query(({ ctx, input }) => showGate(ctx, input.id));
