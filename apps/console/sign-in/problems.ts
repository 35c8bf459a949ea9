import { z } from 'zod';

/** Why single sign-on failed. The address carries only the word, so nobody can plant a message. */
export const Problem = z.enum([
  'expired',
  'unavailable',
  'unconfirmed',
  'unverified',
  'unknown',
  'disabled',
  'taken',
]);
export type Problem = z.infer<typeof Problem>;

export const problemText: Record<Problem, string> = {
  expired: 'That sign-in took too long, or began in another browser. Try again.',
  unavailable:
    "Single sign-on is not working. Sign in another way, and tell an admin: the console's log says why.",
  unconfirmed: 'Your identity provider did not confirm the sign-in. Try again.',
  unverified: 'Your identity provider has not verified your email address. Verify it there first.',
  unknown: 'You have no access to this Countersign yet. Ask an admin to add you.',
  disabled: 'Your account is disabled. Ask an admin to enable it.',
  taken: 'The account with your email address belongs to another identity. Ask an admin.',
};
