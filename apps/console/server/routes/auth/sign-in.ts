import { redeemLink } from '@countersign/activities/people/sign-in-links';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { refuseForeign, sessionCookie } from '../../identify';
import { anyone } from '../../trpc';

export const authSignIn = anyone
  .input(z.object({ code: Text.max(200) }))
  .output(z.null())
  .mutation(async ({ ctx, input }) => {
    await refuseForeign(ctx.requestHeaders);
    const session = await redeemLink(ctx.db, input.code, 'session');
    ctx.responseHeaders.append('set-cookie', await sessionCookie(session));
    return null;
  });
