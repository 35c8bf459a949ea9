import { inviteAgain } from '@countersign/activities/people/add-user';
import { Email, Invitation } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userInvite = signedIn
  .input(z.object({ email: Email, reset: z.boolean().default(false) }))
  .output(Invitation)
  .mutation(({ ctx, input }) => inviteAgain(ctx, input.email, input.reset));
