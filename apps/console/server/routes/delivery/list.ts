import { listDeliveries } from '@countersign/activities/channels/list-deliveries';
import { DeliveryFilter, DeliveryView } from '@countersign/workflows/protocol/delivery';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryList = signedIn
  .input(DeliveryFilter.prefault({}))
  .output(z.array(DeliveryView))
  .query(({ ctx, input }) => listDeliveries(ctx, input));
