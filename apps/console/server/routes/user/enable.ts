import { enableUser } from '@countersign/activities/people/users';
import { Email, UserView } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userEnable = signedIn
  .input(z.object({ email: Email }))
  .output(UserView)
  .mutation(({ ctx, input }) => enableUser(ctx, input.email));
