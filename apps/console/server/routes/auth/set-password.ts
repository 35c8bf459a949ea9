import { setPassword } from '@countersign/activities/people/passwords';
import { Password } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { sessionIn } from '../../identify';
import { signedIn } from '../../trpc';

export const authSetPassword = signedIn
  .input(z.object({ password: Password, current: Password.optional() }))
  .output(z.null())
  .mutation(async ({ ctx, input }) => {
    await setPassword(ctx, { ...input, session: await sessionIn(ctx.requestHeaders) });
    return null;
  });
