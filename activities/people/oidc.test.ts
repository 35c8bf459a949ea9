import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith } from '@countersign/test/harness/goal-at-gate';
import { startIdentityProvider } from '@countersign/test/harness/identity-provider';
import { codeOf, invited, member, newEmail } from '@countersign/test/harness/people';
import { Oidc } from '@countersign/workflows/protocol/oidc';
import { beforeAll, expect, it } from 'vitest';
import { createSecrets } from '../secrets/secrets';
import { authenticate } from './credentials';
import { departFor, returnFrom } from './oidc-flow';
import { admit } from './oidc-sign-in';
import { setPassword, signInWithPassword } from './passwords';
import { redeemLink } from './sign-in-links';
import { disableUser, setUser } from './users';

let db: Database;
let root: Awaited<ReturnType<typeof callerWith>>;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  root = await callerWith(db, 'admin', '*');
  return database.drop;
});
const fails = (promise, code) => expect(promise).rejects.toMatchObject({ code });
let far: Awaited<ReturnType<typeof startIdentityProvider>>;
beforeAll(async () => {
  far = await startIdentityProvider();
  return far.stop;
});

const mapping = [
  { from: 'Legal', groups: ['lawyers'], roles: { default: 'approver' } },
  { from: 'Staff', roles: { default: 'viewer', shop: 'viewer' } },
];

function person(groups, email = newEmail()) {
  return { sub: `subject of ${email}`, email, email_verified: true, groups };
}

/** The whole trip, with this test as the browser. Answers the actor, or why they were refused. */
async function signIn(claims, { settings = {}, departure: swapped = {} } = {}) {
  far.claims = claims;
  const client = { issuer: far.issuer, clientId: 'countersign', clientSecret: { env: 'SECRET' } };
  const oidc = Oidc.parse({ ...client, mapping, ...settings });
  const secrets = createSecrets({ SECRET: 'the client secret' });
  const provider = { oidc, secrets, redirectUrl: 'http://127.0.0.1/api/oidc/callback' };
  const { url, departure } = await departFor(provider);
  const back = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location'));
  const identity = await returnFrom(provider, { ...departure, ...swapped }, back.search);
  const admission = await admit(db, oidc, identity);
  return admission.refusal ?? authenticate(db, 'session', admission.session);
}

it('maps groups afresh at each sign-in, apart from what was given by hand', async () => {
  const ada = person(['Staff', 'Legal', 'editors']);
  const first = await signIn(ada);
  expect(first.person.groups).toEqual(['lawyers']);
  expect(first.roles).toContainEqual({ project: 'default', role: 'approver' });
  expect(first.roles).toHaveLength(2);
  expect(far.tokenRequests.at(-1).client_secret).toBe('the client secret');

  await setUser(root, { email: ada.email, project: 'bank', role: 'viewer', groups: ['editors'] });
  const removal = setUser(root, { email: ada.email, project: 'shop', role: null });
  await expect(removal).rejects.toThrow('comes from single sign-on');
  const second = await signIn({ ...ada, groups: [] });
  expect(second.person).toMatchObject({ id: first.person.id, groups: ['editors'] });
  expect(second.roles).toEqual([{ project: 'bank', role: 'viewer' }]);
});

it('asks for the claims that the ID token leaves out', async () => {
  const { sub, ...rest } = person(undefined);
  far.userInfo = { ...rest, teams: 'Legal' };
  const actor = await signIn({ sub }, { settings: { groupsClaim: 'teams' } });
  far.userInfo = {};
  expect(actor.person).toMatchObject({ email: rest.email, groups: ['lawyers'] });
});

it('refuses an answer that is not for this trip, this client or this moment', async () => {
  for (const part of ['state', 'nonce', 'verifier']) {
    const departure = { [part]: 'x'.repeat(43) };
    await fails(signIn(person(['Legal']), { departure }), 'unauthenticated');
  }
  for (const wrong of [{ aud: 'another' }, { iss: 'https://example.com' }, { exp: 1 }]) {
    await fails(signIn({ ...person(['Legal']), ...wrong }), 'unauthenticated');
  }
  far.service.once('beforeResponse', ({ body }) => {
    body.id_token = body.id_token.replace(/[^.]+$/, body.access_token.split('.')[2]);
  });
  await fails(signIn(person(['Legal'])), 'unauthenticated');
});

it('admits only those whom the settings allow', async () => {
  for (const email_verified of [false, 'false', undefined]) {
    expect(await signIn({ ...person(['Legal']), email_verified })).toBe('unverified');
  }
  expect(await signIn(person(['Sales']))).toBe('unknown');
  expect(await signIn(person(['Legal'], 'owner@localhost'))).toBe('unknown');
  expect(await signIn(person(['Legal']), { settings: { domains: ['ample.com'] } })).toBe('unknown');
  const settings = { admit: 'invited', domains: ['Example.com'] };
  expect(await signIn(person(['Legal']), { settings })).toBe('unknown');

  const { email, link } = await invited(root, 'viewer');
  expect((await signIn(person([], email), { settings })).person.email).toBe(email);
  await fails(redeemLink(db, codeOf(link), 'token'), 'unauthenticated');
  await disableUser(root, email);
  expect(await signIn(person(['Legal'], email))).toBe('disabled');
});

it('keeps an account with its first subject, whatever becomes of the address', async () => {
  const ada = person(['Legal']);
  const { id } = (await signIn(ada)).person;
  expect(await signIn({ ...ada, sub: 'somebody new' })).toBe('taken');
  expect((await signIn({ ...ada, email: root.actor.person.email })).person.id).toBe(id);
});

it("shuts out a project's admin who accepted an invitation in someone's name", async () => {
  const claimed = await member(await member(root, 'admin'), 'viewer');
  const password = 'chosen by the inviter';
  await setPassword(claimed, { password });
  const honest = await member(root, 'viewer');
  for (const { email } of [claimed, honest]) await signIn(person(['Legal'], email));
  expect(await authenticate(db, 'token', claimed.token)).toBeNull();
  await fails(signInWithPassword(db, { email: claimed.email, password }), 'unauthenticated');
  expect(await authenticate(db, 'token', honest.token)).not.toBeNull();
});

it.each([
  ['https://id.example.com/realm', true],
  ['http://localhost:8080/realm', true],
  ['http://id.example.com', false],
  ['http://localhost.example.com', false],
  ['http://127.0.0.1:80@example.com', false],
])('takes %s as an issuer: %s', (issuer, isTaken) => {
  expect(Oidc.safeParse({ issuer, clientId: 'a' }).success).toBe(isTaken);
});
