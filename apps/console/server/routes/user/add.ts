import { addUser } from '@countersign/activities/people/add-user';
import {
  DisplayName,
  Email,
  Groups,
  Invitation,
  ProjectOrEvery,
} from '@countersign/workflows/protocol/people';
import { DEFAULT_PROJECT, Role } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userAdd = signedIn
  .input(
    z.object({
      email: Email,
      role: Role,
      project: ProjectOrEvery.default(DEFAULT_PROJECT),
      groups: Groups.default([]),
      name: DisplayName.optional(),
    }),
  )
  .output(Invitation)
  .mutation(({ ctx, input }) => addUser(ctx, input));
