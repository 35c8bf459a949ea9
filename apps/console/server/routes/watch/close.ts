import { closeObject } from '@countersign/activities/watches/tend-object';
import { ObjectAddress, ObjectView } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchClose = signedIn
  .input(ObjectAddress)
  .output(ObjectView)
  .mutation(({ ctx, input }) => closeObject(ctx, input));
