import { overrideGate } from '@countersign/activities/gates/override-gate';
import { showGate } from '@countersign/activities/gates/show-gate';
import { limits } from '@countersign/workflows/protocol/limits';
import { Id, Text } from '@countersign/workflows/protocol/primitives';
import { GateView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateOverride = signedIn
  .input(
    z.object({
      id: Id,
      digest: Text.max(200),
      choice: Text.max(200).optional(),
      reason: Text.max(limits.commentCharacters),
    }),
  )
  .output(GateView)
  .mutation(async ({ ctx, input }) => {
    await overrideGate(ctx, input);
    return showGate(ctx, input.id);
  });
