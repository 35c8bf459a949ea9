import { revokeToken } from '@countersign/activities/people/tokens';
import { TokenView } from '@countersign/workflows/protocol/people';
import { Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const tokenRevoke = signedIn
  .input(z.object({ id: Id }))
  .output(TokenView)
  .mutation(({ ctx, input }) => revokeToken(ctx, input.id));
