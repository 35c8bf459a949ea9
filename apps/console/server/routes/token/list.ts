import { listTokens } from '@countersign/activities/people/tokens';
import { TokenView } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const tokenList = signedIn
  .input(z.object({ all: z.boolean().default(false) }).prefault({}))
  .output(z.array(TokenView))
  .query(({ ctx, input }) => listTokens(ctx, input.all));
