import { acknowledgeObject } from '@countersign/activities/watches/tend-object';
import { ObjectAddress, ObjectView } from '@countersign/workflows/protocol/watch-views';
import { signedIn } from '../../trpc';

export const watchAck = signedIn
  .input(ObjectAddress)
  .output(ObjectView)
  .mutation(({ ctx, input }) => acknowledgeObject(ctx, input));
