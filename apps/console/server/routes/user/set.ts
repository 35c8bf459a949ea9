import { setUser } from '@countersign/activities/people/users';
import { Email, Groups, ProjectOrEvery, UserView } from '@countersign/workflows/protocol/people';
import { DEFAULT_PROJECT, Role } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userSet = signedIn
  .input(
    z.object({
      email: Email,
      project: ProjectOrEvery.default(DEFAULT_PROJECT),
      role: Role.nullable().optional().describe('null takes them out of the project'),
      groups: Groups.optional().describe('Replaces the groups given by hand'),
    }),
  )
  .output(UserView)
  .mutation(({ ctx, input }) => setUser(ctx, input));
