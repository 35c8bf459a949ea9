import { listGates } from '@countersign/activities/gates/list-gates';
import { GateNarrowing } from '@countersign/workflows/protocol/inbox';
import { GateSummary, Paging } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateList = signedIn
  .input(
    Paging.extend({
      ...GateNarrowing.shape,
      all: z.boolean().optional(),
      mine: z.boolean().optional(),
      snoozed: z.boolean().optional(),
    }).prefault({}),
  )
  .output(z.array(GateSummary))
  .query(({ ctx, input }) => listGates(ctx, input));
