import { signInWithPassword } from '@countersign/activities/people/passwords';
import { Password } from '@countersign/workflows/protocol/people';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { refuseForeign, sessionCookie } from '../../identify';
import { anyone } from '../../trpc';

export const authSignInWithPassword = anyone
  .input(z.object({ email: Text.max(254), password: Password }))
  .output(z.null())
  .mutation(async ({ ctx, input }) => {
    await refuseForeign(ctx.requestHeaders);
    const session = await signInWithPassword(ctx.db, input);
    ctx.responseHeaders.append('set-cookie', await sessionCookie(session));
    return null;
  });
