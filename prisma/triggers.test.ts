import { freshDatabase, type TestDatabase } from '@countersign/test/harness/database';
import { insertGoal } from '@countersign/test/harness/rows';
import { until } from '@countersign/test/harness/until';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { channels, listen } from './listen';
import { runSql } from './sql';

let database: TestDatabase;
beforeAll(async () => {
  database = await freshDatabase();
});
afterAll(() => database.drop());

/** Gives a function that returns the notices sent since it was last called. */
async function listenTo(channel: keyof typeof channels) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const heard: string[] = [];
  let connected = false;
  const listener = {
    onNotice: (payload: string) => heard.push(payload),
    onConnect: () => {
      connected = true;
    },
  };
  void listen(database.url, channel, listener, stop.signal);
  await until('the listener to connect', () => connected);
  return async () => {
    // Notices arrive in the order of their commits, so this one comes last.
    await runSql(database.url, `NOTIFY ${channels[channel]}, 'end'`);
    await until('the last notice', () => heard.includes('end'));
    return heard.splice(0).slice(0, -1);
  };
}

const entry = (chain: string) => ({
  data: {
    chain,
    sequence: 1,
    key: 'k',
    at: new Date(),
    type: 't',
    actor: 'a',
    content: 'c',
    digest: 'd',
  },
});

test.each([
  `UPDATE "LedgerEntry" SET digest = 'other'`,
  'DELETE FROM "LedgerEntry"',
  'TRUNCATE "LedgerEntry"',
  `UPDATE "Receipt" SET outcome = 'adopted'`,
  'DELETE FROM "Receipt"',
  'TRUNCATE "Receipt"',
  'TRUNCATE "Goal" CASCADE',
])('%s is refused', async (sql) => {
  await expect(runSql(database.url, sql)).rejects.toThrow(/is append-only/);
});

test("each change to a Goal's rows is announced with its id", async () => {
  const { db } = database;
  const notices = await listenTo('goal');
  const { id: goalId, requesterId: userId } = await insertGoal(db);
  expect(await notices()).toEqual([goalId]);

  const call = {
    turn: 1,
    attempt: 1,
    agent: 'a',
    model: 'm',
    reservedMicroUsd: 1,
    reservedTokens: 1,
  };
  const gate = { run: 0, kind: 'adopt', digest: 'd', content: 'c', expiresAt: new Date() };
  const receipt = { run: 0, outcome: 'failed', reason: 'r', digest: 'd', envelope: '{}' };
  const changes = [
    () => db.goal.update({ where: { id: goalId }, data: { stage: 'execute' } }),
    () => db.turn.create({ data: { goalId, number: 1, agent: 'a' } }),
    () => db.turn.updateMany({ data: { status: 'running' } }),
    () => db.reservation.create({ data: { id: 'call', goalId, ...call } }),
    () => db.reservation.updateMany({ data: { status: 'settled' } }),
    () => db.gate.create({ data: { id: 'gate', goalId, ...gate } }),
    () => db.gate.updateMany({ data: { status: 'approved' } }),
    () => db.vote.create({ data: { gateId: 'gate', userId, verb: 'approve', comment: '' } }),
    () => db.vote.updateMany({ data: { comment: 'fine' } }),
    () => db.receipt.create({ data: { number: 1, goalId, ...receipt } }),
    () => db.ledgerEntry.create(entry(goalId)),
  ];
  for (const change of changes) {
    await change();
    expect(await notices(), String(change)).toEqual([goalId]);
  }

  await db.ledgerEntry.create(entry('admin'));
  expect(await notices()).toEqual([]);
});

test('a new outbox row is announced', async () => {
  const notices = await listenTo('outbox');
  await database.db.outbox.create({ data: { message: {} } });
  expect(await notices()).toEqual(['']);
});
