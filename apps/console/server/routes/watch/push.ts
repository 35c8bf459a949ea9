import { pushToWatch } from '@countersign/activities/watches/push-to-watch';
import { Push, Pushed } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchPush = signedIn
  .input(Push)
  .output(Pushed)
  .mutation(({ ctx, input }) => pushToWatch(ctx, input));
