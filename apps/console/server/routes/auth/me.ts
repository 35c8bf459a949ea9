import { HeldRole } from '@countersign/workflows/protocol/people';
import { Person } from '@countersign/workflows/protocol/primitives';
import { EVERY_PROJECT, whyNot, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const authMe = signedIn
  .output(
    z.object({
      person: Person,
      roles: z.array(HeldRole),
      admin: z.boolean().describe('Of any project'),
      adminOfEveryProject: z.boolean(),
      borrowed: z.boolean().describe('Somebody else made this token, so it cannot vote'),
    }),
  )
  .query(({ ctx: { actor } }) => ({
    person: actor.person,
    roles: actor.roles,
    admin: whyNotAnyAdmin(actor) === null,
    adminOfEveryProject: whyNot(actor, 'administer', EVERY_PROJECT) === null,
    borrowed: actor.borrowed ?? false,
  }));
