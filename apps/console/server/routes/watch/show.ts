import { showWatch } from '@countersign/activities/watches/show-watch';
import { WatchAddress, WatchView } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchShow = signedIn
  .input(WatchAddress)
  .output(WatchView)
  .query(({ ctx, input }) => showWatch(ctx, input));
