import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith } from '@countersign/test/harness/goal-at-gate';
import { beforeAll, expect, it } from 'vitest';
import { authenticate, endSession, issueCredential } from './credentials';
import { redeemLink } from './sign-in-links';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const newLink = async () =>
  issueCredential(db, 'link', (await callerWith(db, 'viewer')).actor.person.id);

it('spends a link once, even when two race for it', async () => {
  const code = await newLink();
  const results = await Promise.allSettled([
    redeemLink(db, code, 'session'),
    redeemLink(db, code, 'token'),
  ]);

  expect(results.map((result) => result.status).sort()).toEqual(['fulfilled', 'rejected']);
});

it('refuses an expired link, and a link used as a token', async () => {
  const code = await newLink();
  expect(await authenticate(db, 'token', code)).toBeNull();

  await db.credential.updateMany({ where: { kind: 'link' }, data: { expiresAt: new Date(0) } });
  await expect(redeemLink(db, code, 'token')).rejects.toThrow('countersign link');
});

it('stores only a hash, and ends a session on sign-out', async () => {
  const session = await redeemLink(db, await newLink(), 'session');
  expect((await authenticate(db, 'session', session))?.person.name).toBe('viewer');
  expect(JSON.stringify(await db.credential.findMany())).not.toContain(session);

  await endSession(db, session);
  expect(await authenticate(db, 'session', session)).toBeNull();
});
