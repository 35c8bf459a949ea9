import { showDelivery } from '@countersign/activities/channels/list-deliveries';
import { resendDeliveries } from '@countersign/activities/channels/resend';
import { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryResend = signedIn
  .input(z.object({ id: Id }))
  .output(DeliveryView)
  .mutation(async ({ ctx, input }) => {
    await resendDeliveries(ctx, input);
    return showDelivery(ctx, input.id);
  });
