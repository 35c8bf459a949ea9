import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { beforeAll, expect, it } from 'vitest';
import { listGates } from './list-gates';
import { openGate, readGate } from './open-gate';
import { showGate } from './show-gate';
import { snoozeGate } from './snooze-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

it('opens one gate for one digest, however often it is asked to', async () => {
  const { goalId, gateId, plan } = await goalAtGate(db);

  expect(await openGate(db, { goalId, matter: { kind: 'adopt', plan } })).toBe(gateId);
});

it('takes votes only from those who may vote in the project, and tells the others why', async () => {
  const goal = await goalAtGate(db);
  const operator = await callerWith(db, 'operator');
  const stranger = await callerWith(db, 'admin', 'elsewhere');

  await expect(goal.vote('approve', operator)).rejects.toThrow('approver role');
  await expect(goal.vote('approve', stranger)).rejects.toThrow('approver role');
  await expect(showGate(stranger, goal.gateId)).rejects.toThrow('viewer role');
  expect(await listGates(stranger, { offset: 0, limit: 50 })).toEqual([]);
  expect(await showGate(operator, goal.gateId)).toMatchObject({
    status: 'open',
    cannotVote: expect.stringContaining('approver role'),
  });
});

it('refuses a verb that the gate does not take, and a revise with nothing to say', async () => {
  const goal = await goalAtGate(db);

  await expect(goal.vote('answer')).rejects.toThrow('and not answer');
  await expect(goal.vote('revise')).rejects.toThrow('add a comment');
});

it('gives one outcome when votes race, and wakes the Goal once', async () => {
  const goal = await goalAtGate(db);
  const other = await callerWith(db, 'approver');

  const results = await Promise.allSettled([goal.vote('approve'), goal.vote('reject', other)]);
  const won = results.map((result) => result.status === 'fulfilled');
  expect(won.filter(Boolean)).toHaveLength(1);
  expect((await readGate(db, goal.gateId)).status).toBe(won[0] ? 'approved' : 'rejected');
  const queued = await db.outbox.findMany({
    where: { message: { path: ['goalId'], equals: goal.goalId } },
  });
  expect(queued.map(({ message }) => message.topic).sort()).toEqual(['start', 'wake']);
});

it('refuses a vote after the expiry, even before any worker has noticed it', async () => {
  const goal = await goalAtGate(db);
  await db.gate.update({ where: { id: goal.gateId }, data: { expiresAt: new Date(0) } });

  await expect(goal.vote('approve')).rejects.toThrow('expired');
  expect((await readGate(db, goal.gateId)).status).toBe('expired');
});

it('snoozes a gate for one person, and never past its deadline', async () => {
  const { admin, gateId } = await goalAtGate(db);
  const inbox = async (caller) =>
    (await listGates(caller, { mine: true, offset: 0, limit: 50 })).map((gate) => gate.id);

  await snoozeGate(admin, gateId, '2999-01-01T00:00:00Z');
  const { snoozedUntil, expiresAt } = await showGate(admin, gateId);
  expect(Date.parse(snoozedUntil)).toBeLessThan(Date.parse(expiresAt));
  expect(await inbox(admin)).not.toContain(gateId);
  expect(await inbox(await callerWith(db, 'approver'))).toContain(gateId);
});
