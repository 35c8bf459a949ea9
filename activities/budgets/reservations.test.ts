import { freshDatabase } from '@countersign/test/harness/database';
import { runningGoal } from '@countersign/test/harness/gateway';
import { afterAll, expect, test } from 'vitest';
import { findGoal, withGoal } from '../goals/lock-goal';
import { allot } from './allotments';
import { reserve, settle, settleAbandoned } from './reservations';
import { readSpend, readSpends } from './spend';

const { db, drop } = await freshDatabase();
afterAll(drop);

// Ten cents, and no less.
const ask = {
  input: { tokens: 99_000, rate: 1_000_000 },
  outputRate: 1_000_000,
  replies: 1,
  wantedOutputTokens: 1000,
  leastOutputTokens: 1000,
};
const reserveFor = (lease) => reserve(db, { lease, agent: 'cheap', model: 'small', ask });

test('of twenty reservations at once, only those that fit are granted', async () => {
  const lease = await runningGoal(db, { usd: 0.5 });
  const results = await Promise.all(Array.from({ length: 20 }, () => reserveFor(lease)));
  expect(results.filter(({ kind }) => kind === 'grant')).toHaveLength(5);
  expect(results.filter(({ kind }) => kind === 'wait')).toHaveLength(15);
});

test('abandoned calls settle at their reservation, and late usage changes nothing', async () => {
  const lease = await runningGoal(db);
  const { goalId } = lease;
  const [done, voided, late] = await Promise.all([lease, lease, lease].map(reserveFor));
  await settle(db, done, { status: 'settled', cost: { microUsd: 7, tokens: 3 } });
  await settle(db, voided, { status: 'void' });
  const abandon = (where) => withGoal(db, goalId, (tx) => settleAbandoned(tx, where));
  expect(await abandon({ goalId, turn: 2 })).toBe(0);
  expect(await abandon({ goalId })).toBe(1);
  await settle(db, late, { status: 'settled', cost: { microUsd: 1, tokens: 1 } });
  expect(await readSpend(db, await findGoal(db, goalId))).toMatchObject({
    microUsd: 100_007,
    tokens: 100_003,
    modelCalls: 2,
    estimatedMicroUsd: 100_000,
    overrunMicroUsd: 0,
  });
});

test('each Goal of a list has its own spend, and a queued turn is not counted', async () => {
  const [busy, idle] = [await runningGoal(db), await runningGoal(db)];
  await db.turn.create({ data: { goalId: busy.goalId, number: 2, agent: 'cheap' } });
  await settle(db, await reserveFor(busy), { status: 'estimated' });
  const goals = await db.goal.findMany({ where: { id: { in: [busy.goalId, idle.goalId] } } });
  const spends = await readSpends(db, goals);
  expect(spends.get(busy.goalId)).toMatchObject({ microUsd: 100_000, turns: 1 });
  expect(spends.get(idle.goalId)).toMatchObject({ microUsd: 0, modelCalls: 0, turns: 1 });
  expect((await readSpends(db, [])).size).toBe(0);
});

test("each role has its own budget, whatever the agent spent before, and the writer the Goal's", async () => {
  const lease = await runningGoal(db, { usd: 1 });
  const budget = { microUsd: 200_000, tokens: null, timeMs: 60_000, turns: null, calls: null };
  const take = (role) =>
    withGoal(db, lease.goalId, (tx, goal) => allot(tx, { goal, agent: 'cheap' }, { role, budget }));
  const spendAll = async () => {
    for (let calls = 0; ; calls += 1) {
      const result = await reserveFor(lease);
      if (result.kind !== 'grant') return [calls, result.shortfall.scope?.text];
      await settle(db, result, { status: 'estimated' });
    }
  };
  await settle(db, await reserveFor(lease), { status: 'estimated' });

  await take('tester');
  expect(await spendAll()).toEqual([
    2,
    'cheap has too little left of the $0.20 that the Contract gives the role "tester".',
  ]);
  await take('tester');
  expect((await spendAll())[0]).toBe(0);
  await take('researcher');
  expect((await spendAll())[0]).toBe(2);
  await take('writer');
  expect(await spendAll()).toEqual([5, undefined]);
});
