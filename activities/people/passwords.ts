import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { shortestPassword } from '@countersign/workflows/protocol/people';
import { lockAdminChain } from '../ledger/chain';
import type { Caller } from './actor';
import { asCurrent, recordAbout, requireInPerson } from './admin-act';
import { issueCredential, live, revokeCredentials } from './credentials';
import { hashPassword, matchesHash } from './password-hash';
import { countTry, forgetTries } from './sign-in-limits';

/** Someone who forgot their password signs in another way, and then has this long to replace it. */
const freshSessionMs = 10 * 60_000;

/** Answers a session. Every failure reads the same, whether or not the account exists. */
export async function signInWithPassword(
  db: Database,
  given: { email: string; password: string },
): Promise<string> {
  const email = given.email.trim().toLowerCase();
  await countTry(db, 'password');
  await countTry(db, 'passwordOfAccount', email);
  const hash = (await db.user.findUnique({ where: { email } }))?.passwordHash ?? null;
  const session =
    (await matchesHash(given.password, hash)) && (await startSession(db, email, hash));
  if (!session) {
    const message = 'That email and password do not match. Try again, or sign in another way.';
    throw new CountersignError('unauthenticated', message);
  }
  await forgetTries(db, 'passwordOfAccount', email);
  return session;
}

/** Hashing is slow, and the password may have been changed or the user disabled meanwhile. */
function startSession(
  db: Database,
  email: string,
  passwordHash: string | null,
): Promise<string | null> {
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const user = await tx.user.findFirst({ where: { email, passwordHash, disabledAt: null } });
    return user && issueCredential(tx, 'session', user.id);
  });
}

export interface PasswordState {
  isSet: boolean;
  needsCurrent: boolean;
}

export async function passwordState(
  { db, actor }: Caller,
  session?: string,
): Promise<PasswordState> {
  const userId = actor.person.id;
  const { passwordHash } = await db.user.findUniqueOrThrow({ where: { id: userId } });
  const createdAt = { gt: new Date(Date.now() - freshSessionMs) };
  const where = { ...live('session', session ?? ''), userId, createdAt };
  const isFresh = (await db.credential.count({ where })) > 0;
  return { isSet: passwordHash !== null, needsCurrent: passwordHash !== null && !isFresh };
}

/** Ends the user's links, and all their sessions but the one that asks. */
export async function setPassword(
  caller: Caller,
  { password, current, session }: { password: string; current?: string; session?: string },
): Promise<void> {
  const { person } = caller.actor;
  requireInPerson(caller.actor, 'set a password');
  if ([...password].length < shortestPassword || password.toLowerCase() === person.email) {
    const message = `Choose a password of ${shortestPassword} characters or more that is not your email.`;
    throw new CountersignError('invalid', message);
  }
  if ((await passwordState(caller, session)).needsCurrent) await requireCurrent(caller, current);
  const passwordHash = await hashPassword(password);
  await asCurrent(caller, async ({ db }) => {
    await db.user.update({ where: { id: person.id }, data: { passwordHash } });
    await revokeCredentials(db, {
      userId: person.id,
      kind: { in: ['session', 'link'] },
      NOT: live('session', session ?? ''),
    });
    await recordAbout(db, 'user.password_set', person.id, person);
  });
  await forgetTries(caller.db, 'passwordOfAccount', person.email);
}

async function requireCurrent({ db, actor }: Caller, current = ''): Promise<void> {
  await countTry(db, 'passwordOfAccount', actor.person.email);
  const { passwordHash } = await db.user.findUniqueOrThrow({ where: { id: actor.person.id } });
  if (await matchesHash(current, passwordHash)) return;
  throw new CountersignError(
    'forbidden',
    'That is not your current password. If you forgot it, sign in afresh by link or single sign-on, and set a new one then.',
  );
}
