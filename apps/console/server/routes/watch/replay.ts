import { replayRound } from '@countersign/activities/watches/replay-round';
import { Id } from '@countersign/workflows/protocol/primitives';
import { RoundReplay } from '@countersign/workflows/protocol/watch-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const watchReplay = signedIn
  .input(z.object({ id: Id }))
  .output(RoundReplay)
  .query(({ ctx, input }) => replayRound(ctx, input.id));
