import { showDelivery } from '@countersign/activities/channels/list-deliveries';
import { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryShow = signedIn
  .input(z.object({ id: Id }))
  .output(DeliveryView)
  .query(({ ctx, input }) => showDelivery(ctx, input.id));
