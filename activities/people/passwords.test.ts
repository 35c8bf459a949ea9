import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith } from '@countersign/test/harness/goal-at-gate';
import { codeOf, member, newEmail } from '@countersign/test/harness/people';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { authenticate } from './credentials';
import { setPassword, signInWithPassword } from './passwords';
import { countTry, signInLimits } from './sign-in-limits';
import { createLink, redeemLink } from './sign-in-links';
import { disableUser } from './users';

let db: Database;
let root: Awaited<ReturnType<typeof callerWith>>;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  root = await callerWith(db, 'admin', '*');
  return database.drop;
});
const fails = (promise, code) => expect(promise).rejects.toMatchObject({ code });
beforeEach(async () => {
  await db.signInCount.deleteMany();
});

const password = 'a staple and a caf\u00e9';

async function withPassword() {
  const person = await member(root, 'approver');
  await setPassword(person, { password });
  return person;
}

async function useUp(limit, account = '', leave = 0) {
  for (let tries = leave; tries < signInLimits[limit].tries; tries++) {
    await countTry(db, limit, account);
  }
}

it('signs in by password, and answers every failure alike', async () => {
  const { email } = await withPassword();
  const given = { email: email.toUpperCase(), password: password.normalize('NFD') };
  const session = await signInWithPassword(db, given);
  expect((await authenticate(db, 'session', session)).person.email).toBe(email);
  const { passwordHash } = await db.user.findUnique({ where: { email } });
  expect(passwordHash).toMatch(/^scrypt\.1\$[\w-]{22}\$[\w-]{43}$/);

  const failure = (email, password) => signInWithPassword(db, { email, password }).catch(String);
  const answers = [
    await failure(email, 'not the password'),
    await failure(newEmail(), password),
    await failure(root.actor.person.email, ''),
    await disableUser(root, email).then(() => failure(email, password)),
  ];
  expect([...new Set(answers)]).toEqual([expect.stringContaining('do not match')]);
});

it('changes a password given the current one or a fresh sign-in, and ends other sessions', async () => {
  const ada = await withPassword();
  const signIn = (password) => signInWithPassword(db, { email: ada.email, password });
  const [session, other] = [await signIn(password), await signIn(password)];
  await fails(setPassword(ada, { password: 'short', session }), 'invalid');
  await setPassword(ada, { password: 'the second password', session });
  expect(await authenticate(db, 'session', other)).toBeNull();
  expect(await authenticate(db, 'session', session)).not.toBeNull();
  expect(await authenticate(db, 'token', ada.token)).not.toBeNull();
  await fails(signIn(password), 'unauthenticated');

  await db.credential.updateMany({ data: { createdAt: new Date(0) } });
  await fails(setPassword(ada, { password, session }), 'forbidden');
  await setPassword(ada, { password, session, current: 'the second password' });
  await expect(signIn(password)).resolves.toMatch(/^cs_session_/);
});

it('limits tries at one account, known or not, even when they come at once', async () => {
  const { email } = await withPassword();
  for (const account of [email, newEmail()]) {
    await useUp('passwordOfAccount', account, 1);
    const guess = () => signInWithPassword(db, { email: account, password: 'a guess' });
    const codes = await Promise.all([1, 2, 3].map(() => guess().catch((error) => error.code)));
    expect(codes.sort()).toEqual(['too_many', 'too_many', 'unauthenticated']);
  }
  await fails(signInWithPassword(db, { email, password }), 'too_many');
  await db.signInCount.updateMany({ data: { resetAt: new Date(0) } });
  await expect(signInWithPassword(db, { email, password })).resolves.toMatch(/^cs_session_/);
});

it("limits a stranger's guesses overall, while good links and tokens still work", async () => {
  const ada = await withPassword();
  await useUp('password');
  await fails(signInWithPassword(db, { email: ada.email, password }), 'too_many');
  const guesses = Array.from({ length: signInLimits.badLink.tries + 1 }, () =>
    redeemLink(db, 'a guess', 'session').catch((error) => error.code),
  );
  expect((await Promise.all(guesses)).filter((code) => code === 'too_many')).toHaveLength(1);

  const redeem = async () => redeemLink(db, codeOf(await createLink(ada)), 'session');
  await expect(redeem()).resolves.toMatch(/^cs_session_/);
  expect(await authenticate(db, 'token', ada.token)).not.toBeNull();
  await useUp('linkOfAccount', ada.actor.person.id, 2);
  await fails(redeem(), 'too_many');
});
