import { Person } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const authMe = signedIn
  .output(z.object({ person: Person }))
  .query(({ ctx }) => ({ person: ctx.actor.person }));
