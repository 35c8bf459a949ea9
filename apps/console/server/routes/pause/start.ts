import { pause } from '@countersign/activities/pause/change-pause';
import { PauseChange, PauseRequest } from '@countersign/workflows/protocol/pause';
import { signedIn } from '../../trpc';

export const pauseStart = signedIn
  .input(PauseRequest.prefault({}))
  .output(PauseChange)
  .mutation(({ ctx, input }) => pause(ctx, input));
