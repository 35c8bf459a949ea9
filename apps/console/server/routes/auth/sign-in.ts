import { redeemLink } from '@countersign/activities/people/credentials';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { isForeign, sessionCookie } from '../../identify';
import { anyone } from '../../trpc';

export const authSignIn = anyone
  .input(z.object({ code: Text.max(200) }))
  .output(z.null())
  .mutation(async ({ ctx, input }) => {
    if (isForeign(ctx.requestHeaders)) {
      throw new CountersignError('forbidden', 'Open the sign-in link itself to sign in.');
    }
    const session = await redeemLink(ctx.db, input.code, 'session');
    ctx.responseHeaders.append('set-cookie', await sessionCookie(session));
    return null;
  });
