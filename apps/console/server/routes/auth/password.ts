import { passwordState } from '@countersign/activities/people/passwords';
import { z } from 'zod';
import { sessionIn } from '../../identify';
import { signedIn } from '../../trpc';

export const authPassword = signedIn
  .output(z.object({ isSet: z.boolean(), needsCurrent: z.boolean() }))
  .query(async ({ ctx }) => passwordState(ctx, await sessionIn(ctx.requestHeaders)));
