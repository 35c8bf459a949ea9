import { disableUser } from '@countersign/activities/people/users';
import { Email, UserView } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userDisable = signedIn
  .input(z.object({ email: Email }))
  .output(UserView)
  .mutation(({ ctx, input }) => disableUser(ctx, input.email));
