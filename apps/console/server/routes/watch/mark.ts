import { markObject } from '@countersign/activities/watches/tend-object';
import { Feedback, ObjectAddress, ObjectView } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchMark = signedIn
  .input(ObjectAddress.extend({ mark: Feedback }))
  .output(ObjectView)
  .mutation(({ ctx, input }) => markObject(ctx, input));
