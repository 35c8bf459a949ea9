import { issueCredential } from '@countersign/activities/people/credentials';
import { signInUrl } from '@countersign/activities/service/links';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const authLink = signedIn
  .input(z.object({ next: Text.max(500).optional() }).default({}))
  .output(z.object({ link: z.string() }))
  .mutation(async ({ ctx, input }) => {
    const code = await issueCredential(ctx.db, 'link', ctx.actor.person.id);
    return { link: signInUrl(ctx.publicUrl, code, input.next) };
  });
