import { readPublicKey } from '@countersign/activities/ledger/show-receipt';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const receiptKey = signedIn
  .output(z.object({ pem: z.string() }))
  .query(async ({ ctx }) => ({ pem: await readPublicKey(ctx.db) }));
