import { replayGoal } from '@countersign/activities/kernel/replay/replay-goal';
import { Id } from '@countersign/workflows/protocol/primitives';
import { Replay } from '@countersign/workflows/protocol/replay';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const goalReplay = signedIn
  .input(z.object({ id: Id }))
  .output(Replay)
  .query(({ ctx, input }) => replayGoal(ctx, input.id));
