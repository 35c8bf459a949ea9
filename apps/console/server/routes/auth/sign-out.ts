import { endSession } from '@countersign/activities/people/credentials';
import { z } from 'zod';
import { sessionCookie, sessionIn } from '../../identify';
import { signedIn } from '../../trpc';

export const authSignOut = signedIn.output(z.null()).mutation(async ({ ctx }) => {
  const session = await sessionIn(ctx.requestHeaders);
  if (session) await endSession(ctx.db, session);
  ctx.responseHeaders.append('set-cookie', await sessionCookie(null));
  return null;
});
