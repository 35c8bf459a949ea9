import { showReceipt } from '@countersign/activities/ledger/show-receipt';
import { Id } from '@countersign/workflows/protocol/primitives';
import { ReceiptView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const receiptShow = signedIn
  .input(z.object({ goal: Id, number: z.int32().positive().optional() }))
  .output(ReceiptView)
  .query(({ ctx, input }) => showReceipt(ctx, input.goal, input.number));
