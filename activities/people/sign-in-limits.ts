import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { plural } from '@countersign/workflows/rules/wording';
import { digestOfBytes } from '../ledger/digest';

/** Each is counted apart, so that a stranger's guesses never stand in the way of a good link. */
export const signInLimits = {
  password: { tries: 120, minutes: 1 },
  passwordOfAccount: { tries: 10, minutes: 15 },
  badLink: { tries: 30, minutes: 1 },
  linkOfAccount: { tries: 60, minutes: 1 },
} as const;

type Limit = keyof typeof signInLimits;

/** Counts a try before it is judged, in one statement, so that tries made at once all count. */
export async function countTry(db: Database, limit: Limit, account = ''): Promise<void> {
  const { tries, minutes } = signInLimits[limit];
  const now = new Date();
  await db.signInCount.deleteMany({ where: { resetAt: { lte: now } } });
  const key = keyOf(limit, account);
  const count = await db.signInCount.upsert({
    where: { key },
    create: { key, tries: 1, resetAt: new Date(now.getTime() + minutes * 60_000) },
    update: { tries: { increment: 1 } },
  });
  if (count.tries <= tries) return;
  const left = Math.min(minutes, Math.ceil((count.resetAt.getTime() - now.getTime()) / 60_000));
  throw new CountersignError(
    'too_many',
    `There have been too many tries at signing in. Wait ${plural(left, 'minute')}, or sign in another way.`,
  );
}

export async function forgetTries(db: Database, limit: Limit, account: string): Promise<void> {
  await db.signInCount.deleteMany({ where: { key: keyOf(limit, account) } });
}

// Hashed, since people type their password into the wrong field.
function keyOf(limit: Limit, account: string): string {
  return `${limit}/${digestOfBytes(account)}`;
}
