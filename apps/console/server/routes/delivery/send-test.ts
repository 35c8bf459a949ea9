import { testChannel } from '@countersign/activities/channels/resend';
import { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryTest = signedIn
  .input(z.object({ channel: Name, project: Name.default(DEFAULT_PROJECT) }))
  .output(z.array(DeliveryView))
  .mutation(({ ctx, input }) => testChannel(ctx, input));
