import { listChannels } from '@countersign/activities/channels/list-deliveries';
import { ChannelView } from '@countersign/workflows/protocol/delivery';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const deliveryChannels = signedIn
  .output(z.array(ChannelView))
  .query(({ ctx }) => listChannels(ctx));
