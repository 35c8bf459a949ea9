import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { codeOf, holding, invited, member } from '@countersign/test/harness/people';
import { whyNot } from '@countersign/workflows/rules/rights';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { homeAt } from '../service/home';
import { prepareInstallation } from '../service/installation';
import { readSettings } from '../settings/read-settings';
import { findActorByEmail, listActors } from './actor';
import { inviteAgain } from './add-user';
import { authenticate } from './credentials';
import { setPassword } from './passwords';
import { addProject, listProjects } from './projects';
import { createLink, findInvitee, redeemLink } from './sign-in-links';
import { createToken, listTokens, revokeToken } from './tokens';
import { disableUser, enableUser, listUsers, setUser } from './users';

let db: Database;
let root: Awaited<ReturnType<typeof callerWith>>;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  root = await callerWith(db, 'admin', '*');
  return database.drop;
});
const fails = (promise, code) => expect(promise).rejects.toMatchObject({ code });

describe('an invitation', () => {
  it('for someone who is locked out comes from the owner alone, and ends their tokens', async () => {
    const { email, link } = await invited(root, 'approver');
    const token = await redeemLink(db, codeOf(link), 'token');
    const owner = await callerWith(db, 'admin', '*');
    const rename = (to) =>
      db.user.update({ where: { id: owner.actor.person.id }, data: { email: to } });

    await fails(inviteAgain(root, email, true), 'forbidden');
    await rename('owner@localhost');
    onTestFinished(() => rename(owner.actor.person.email));
    const again = await inviteAgain(owner, email, true);

    expect(await findInvitee(db, codeOf(again.link))).toBe(email);
    expect(await authenticate(db, 'token', token)).toBeNull();
  });

  it('gives a voting credential once, and none to an admin who adds the person again', async () => {
    const { email, link } = await invited(root, 'approver', { groups: ['lawyers'] });
    expect(await findInvitee(db, codeOf(link))).toBe(email);
    const { actor } = await holding(db, await redeemLink(db, codeOf(link), 'token'));
    expect(actor.person.groups).toEqual(['lawyers']);
    expect(whyNot(actor, 'vote', 'default')).toBeNull();

    const again = await invited(root, 'admin', { email, groups: ['editors'] });
    expect(again).toMatchObject({ link: null, groups: ['editors', 'lawyers'] });
    await fails(inviteAgain(root, email), 'forbidden');
    await disableUser(root, email);
    await fails(invited(root, 'admin', { email }), 'refused');
    await enableUser(root, email);
    await fails(inviteAgain(root, email), 'forbidden');
  });

  it('is replaced by a fresh one', async () => {
    const first = await invited(root, 'viewer');
    const second = await inviteAgain(root, first.email);
    await fails(redeemLink(db, codeOf(first.link), 'token'), 'unauthenticated');
    await expect(redeemLink(db, codeOf(second.link), 'token')).resolves.toMatch(/^cs_token_/);
  });
});

describe('a token that somebody else minted', () => {
  it('acts as its user, but cannot vote or make anything that could', async () => {
    const { email } = await member(root, 'admin');
    const borrowed = await holding(db, (await createToken(root, { user: email })).token);
    expect(whyNot(borrowed.actor, 'administer', 'default')).toBeNull();
    expect(whyNot(borrowed.actor, 'vote', 'default')).toContain('Somebody else made this token');
    await fails(createLink(borrowed), 'forbidden');
    await fails(createToken(borrowed, {}), 'forbidden');
    await fails(setPassword(borrowed, { password: 'a long enough password' }), 'forbidden');
    const added = await invited(borrowed, 'approver');
    expect(added.link).toBeNull();
    await fails(inviteAgain(borrowed, added.email), 'forbidden');
  });

  it('is told apart from one of their own, and either ends when revoked', async () => {
    const ada = await member(root, 'approver');
    const own = await createToken(ada, { user: ada.email, name: 'laptop' });
    const lent = await createToken(root, { user: ada.email });
    expect([own.mintedBy, lent.mintedBy]).toEqual([null, root.actor.person.email]);
    expect(whyNot((await holding(db, own.token)).actor, 'vote', 'default')).toBeNull();
    await fails(revokeToken(await member(root, 'approver'), own.id), 'not_found');
    await revokeToken(ada, lent.id);
    await revokeToken(root, own.id);
    for (const { token } of [own, lent]) expect(await authenticate(db, 'token', token)).toBeNull();
    expect((await listTokens(ada, false)).map(({ name }) => name)).toEqual(['login']);
  });
});

describe('an admin of one project', () => {
  it('manages its members, and nobody with wider rights', async () => {
    const admin = await member(root, 'admin', { project: 'shop' });
    const inside = await member(admin, 'approver', { project: 'shop' });
    const outside = await member(root, 'approver', { project: 'bank' });
    const lawyer = await invited(root, 'approver', { project: 'shop', groups: ['lawyers'] });
    const inBoth = await invited(root, 'admin', { project: 'bank' });
    const added = await invited(admin, 'viewer', { project: 'shop', email: inBoth.email });
    expect(added).toMatchObject({ link: null, roles: [{ project: 'shop', role: 'viewer' }] });

    for (const act of [disableUser, inviteAgain, (by, user) => createToken(by, { user })]) {
      await fails(act(admin, outside.email), 'not_found');
      for (const { email } of [lawyer, inBoth, root.actor.person]) {
        await fails(act(admin, email), 'forbidden');
      }
    }
    for (const project of ['*', 'bank', 'new']) {
      await fails(invited(admin, 'admin', { project }), 'forbidden');
      await fails(setUser(admin, { email: admin.email, project, role: 'admin' }), 'forbidden');
    }
    const groups = ['lawyers'];
    await fails(setUser(admin, { email: admin.email, project: 'shop', groups }), 'forbidden');
    await fails(invited(admin, 'approver', { project: 'shop', groups }), 'forbidden');
    await fails(addProject(admin, 'new'), 'forbidden');
    await fails(listUsers(inside), 'forbidden');
    await fails(listTokens(inside, true), 'forbidden');

    expect((await listUsers(admin)).map(({ email }) => email)).not.toContain(outside.email);
    const holders = (await listTokens(admin, true)).map(({ user }) => user);
    expect(holders.sort()).toEqual([admin.email, inside.email].sort());
    expect(await listProjects(admin)).toEqual([{ name: 'shop', administered: true }]);
    expect((await listProjects(root)).map(({ name }) => name)).toEqual(['bank', 'default', 'shop']);
    expect((await disableUser(admin, inside.email)).status).toBe('disabled');
  });

  it('gains nothing when someone whose token or invitation they hold is promoted', async () => {
    const admin = await member(root, 'admin', { project: 'shop' });
    const { email, link } = await invited(admin, 'viewer', { project: 'shop' });
    const { token } = await createToken(admin, { user: email });
    expect(await authenticate(db, 'token', token)).not.toBeNull();
    await setUser(root, { email, project: '*', role: 'admin' });
    expect(await authenticate(db, 'token', token)).toBeNull();
    await fails(redeemLink(db, codeOf(link), 'token'), 'unauthenticated');
  });
});

describe('disabling', () => {
  it('ends sessions, tokens, links and what they minted, for good', async () => {
    const ada = await member(root, 'admin');
    const session = await redeemLink(db, codeOf(await createLink(ada)), 'session');
    const link = await createLink(ada);
    const lent = await createToken(ada, { user: (await member(root, 'viewer')).email });
    await disableUser(root, ada.email);
    expect(await findActorByEmail(db, ada.email)).toBeNull();
    expect((await listActors(db, 'default')).map((a) => a.person.email)).not.toContain(ada.email);
    await fails(createToken(ada, {}), 'unauthenticated');

    await enableUser(root, ada.email);
    expect(await findActorByEmail(db, ada.email.toUpperCase())).toEqual(ada.actor);
    expect(await authenticate(db, 'session', session)).toBeNull();
    for (const { token } of [ada, lent]) expect(await authenticate(db, 'token', token)).toBeNull();
    await fails(redeemLink(db, codeOf(link), 'token'), 'unauthenticated');
  });

  it('voids a vote on an open gate, and so does losing the role or the group', async () => {
    const rule = {
      name: 'two',
      gates: ['adopt'],
      effect: 'ask',
      approvers: ['group:pair'],
      quorum: 2,
    };
    await define(db, { kind: 'policy', name: 'pairs', rules: [rule] });
    const { gateId, vote } = await goalAtGate(db);
    const losses = [
      (email) => disableUser(root, email),
      (email) => setUser(root, { email, project: 'default', role: 'viewer' }),
      (email) => setUser(root, { email, project: 'default', groups: [] }),
    ];
    for (const lose of losses) {
      const voter = await member(root, 'approver', { groups: ['pair'] });
      await vote('approve', voter);
      expect(await db.vote.count({ where: { gateId } })).toBe(1);
      await lose(voter.email);
      expect(await db.vote.count({ where: { gateId } })).toBe(0);
    }
  });
});

describe('an installation', () => {
  async function emptyDatabase() {
    const { db, drop } = await freshDatabase();
    onTestFinished(drop);
    return db;
  }

  it('keeps an admin of every project, even when two remove each other at once', async () => {
    const db = await emptyDatabase();
    const pair = [await callerWith(db, 'admin', '*'), await callerWith(db, 'admin', '*')];
    const results = await Promise.allSettled(
      pair.map((admin, index) => disableUser(admin, pair[1 - index].actor.person.email)),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const last = pair[results.findIndex(({ status }) => status === 'fulfilled')];
    const { email } = last.actor.person;
    await fails(disableUser(last, email), 'refused');
    await fails(setUser(last, { email, project: '*', role: 'approver' }), 'refused');
    await fails(setUser(last, { email, project: '*', role: null }), 'refused');
  });

  it("lets the data folder's owner back in, and nobody in as the owner", async () => {
    const db = await emptyDatabase();
    const home = homeAt(await mkdtemp(join(tmpdir(), 'countersign-owner-')));
    onTestFinished(() => rm(home.root, { recursive: true }));
    const start = async () => {
      await prepareInstallation(db, home);
      return holding(db, (await readFile(home.ownerToken, 'utf8')).trim());
    };
    const owner = await start();
    expect((await readSettings(db)).selfApproval).toBe(true);
    const other = await member(owner, 'admin', { project: '*' });
    const { email } = owner.actor.person;
    await fails(disableUser(other, email), 'refused');
    await fails(setUser(other, { email, project: '*', role: 'viewer' }), 'refused');
    expect(await invited(other, 'admin', { email })).toMatchObject({
      link: null,
      selfApproval: true,
    });

    await revokeToken(other, (await listTokens(owner, false))[0].id);
    expect((await start()).actor.person.email).toBe(email);
    expect(await db.ledgerEntry.count({ where: { type: 'definition.applied' } })).toBe(1);
  });
});
