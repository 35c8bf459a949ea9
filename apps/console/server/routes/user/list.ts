import { listUsers } from '@countersign/activities/people/users';
import { UserView } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const userList = signedIn.output(z.array(UserView)).query(({ ctx }) => listUsers(ctx));
