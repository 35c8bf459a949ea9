import { resendDeliveries } from '@countersign/activities/channels/resend';
import { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryResendFailing = signedIn
  .input(z.strictObject({ project: Name.optional(), channel: Name.optional() }))
  .output(z.array(DeliveryView))
  .mutation(({ ctx, input }) => resendDeliveries(ctx, input));
