import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { governed } from '@countersign/test/harness/governed';
import { beforeAll, expect, it } from 'vitest';
import { placeInInbox } from './inbox';
import { listGates } from './list-gates';
import { snoozeGate } from './snooze-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const listed = async (caller, filter = {}) =>
  (await listGates(caller, { mine: true, offset: 0, limit: 50, ...filter })).map(({ id }) => id);

it('tells apart gates that differ only in their requester, their votes or their rule', async () => {
  const rule = { name: 'two', approvers: ['group:owners'], quorum: 2, selfApproval: false };
  const house = await governed(db, rule);
  const [ana, ben] = [await house.approver('owners'), await house.approver('owners')];
  await house.approver('owners');
  const [plain, signed, alike] = [await house.goal(), await house.goal(), await house.goal()];
  const own = await goalAtGate(db, { project: house.project, requester: ana });
  await signed.vote('approve', ana);
  await house.setRules({ ...rule, approvers: ['group:legal'] });
  await house.goal();

  expect(await listed(ana)).toEqual([plain.gateId, alike.gateId]);
  expect(await listed(ben)).toEqual([plain, signed, alike, own].map(({ gateId }) => gateId));
  expect(await listed(ben, { offset: 1, limit: 1 })).toEqual([signed.gateId]);

  // As gates that an earlier release opened.
  await db.gate.updateMany({ data: { panel: null } });
  expect(await listed(ana)).toEqual([plain.gateId, alike.gateId]);
});

it('finds the neighbours of a gate, also once it has left the Inbox', async () => {
  const house = await governed(db, { name: 'one' });
  const ana = await house.approver();
  const [a, b, c] = [await house.goal(), await house.goal(), await house.goal()].map(
    ({ gateId }) => gateId,
  );
  const from = (at) => placeInInbox(ana, { at });

  expect(await from(undefined)).toEqual({ count: 3, place: null, previous: null, next: a });
  expect(await from(b)).toEqual({ count: 3, place: 2, previous: a, next: c });
  expect(await from(c)).toMatchObject({ place: 3, next: a });
  await house.vote(ana, b);
  expect(await from(b)).toEqual({ count: 2, place: null, previous: a, next: c });
  await snoozeGate(ana, c, new Date(Date.now() + 3_600_000).toISOString());
  expect(await from(a)).toEqual({ count: 1, place: 1, previous: null, next: null });
  expect(await listed(ana, { snoozed: true })).toEqual([c]);
});

it.each([true, false])('narrows by kind, project and words, with mine: %s', async (mine) => {
  const [house, other] = [await governed(db, { name: 'a' }), await governed(db, { name: 'b' })];
  const everywhere = await callerWith(db, 'approver', '*');
  const [{ gateId }] = [await house.goal(), await other.goal()];
  await db.gate.update({ where: { id: gateId }, data: { title: 'Raise by 5%' } });
  const narrowed = (filter) => listed(everywhere, { mine, project: house.project, ...filter });

  expect(await narrowed({ kind: 'adopt', search: 'BY 5%' })).toEqual([gateId]);
  expect(await narrowed({ kind: 'question' })).toEqual([]);
  expect(await narrowed({ search: 'R%5' })).toEqual([]);
  expect(await listed(other.admin, { mine, project: house.project })).toEqual([]);
});
