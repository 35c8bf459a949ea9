import { createToken } from '@countersign/activities/people/tokens';
import { DisplayName, Email, NewToken } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const tokenCreate = signedIn
  .input(
    z
      .object({
        user: Email.optional(),
        name: DisplayName.optional(),
        lifetimeMs: z
          .int()
          .min(1)
          .max(3650 * 86_400_000)
          .optional(),
      })
      .default({}),
  )
  .output(NewToken)
  .mutation(({ ctx, input }) => createToken(ctx, input));
