import { redeemLink } from '@countersign/activities/people/sign-in-links';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { anyone } from '../../trpc';

export const authLogin = anyone
  .input(z.object({ code: Text.max(200) }))
  .output(z.object({ token: z.string() }))
  .mutation(async ({ ctx, input }) => ({ token: await redeemLink(ctx.db, input.code, 'token') }));
