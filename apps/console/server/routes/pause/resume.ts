import { resume } from '@countersign/activities/pause/change-pause';
import { PauseChange, PauseTarget } from '@countersign/workflows/protocol/pause';
import { signedIn } from '../../trpc';

export const pauseResume = signedIn
  .input(PauseTarget.prefault({}))
  .output(PauseChange)
  .mutation(({ ctx, input }) => resume(ctx, input));
