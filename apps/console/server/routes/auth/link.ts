import { createLink } from '@countersign/activities/people/sign-in-links';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const authLink = signedIn
  .input(z.object({ next: Text.max(500).optional() }).default({}))
  .output(z.object({ link: z.string() }))
  .mutation(async ({ ctx, input }) => ({ link: await createLink(ctx, input.next) }));
