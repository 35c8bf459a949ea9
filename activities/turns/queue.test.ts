import { define, queuedGoal } from '@countersign/test/harness/budgets';
import { freshDatabase } from '@countersign/test/harness/database';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { showQueue } from '../budgets/show-budgets';
import { findGoal } from '../goals/lock-goal';
import { pause, resume } from '../pause/change-pause';
import { listPauses } from '../pause/list-pauses';
import { isPaused } from '../pause/paused';
import { takeLease } from './lease';
import { sweepQueue } from './queue';
import { queueTurn } from './take-turn';

const { db, drop } = await freshDatabase();
afterAll(drop);
beforeEach(async () => {
  for (const table of ['turn', 'definition', 'pause', 'outbox', 'spending']) {
    await db[table].deleteMany();
  }
});

const person = { id: 'user_ada', name: 'Ada' };
const as = (role, project = '*') => ({ db, actor: { person, roles: [{ project, role }] } });
const limit = (concurrency) => define(db, { kind: 'settings', concurrency });
const askFor = async (goalId, number) =>
  (await queueTurn(db, { goalId, number, duty: { kind: 'write' } }))?.kind ?? 'in';
const ask = (goalId) => askFor(goalId, 1);
const woken = async () => (await db.outbox.findMany()).map(({ message }) => message.goalId);

async function line(...turns) {
  const ids = [];
  for (const turn of turns) ids.push(await queuedGoal(db, turn));
  return ids;
}

test('the oldest get the slots, whoever asks first, and the rest know their place', async () => {
  await limit({ organization: 2 });
  const ids = await line({}, {}, {}, {}, {});
  const answers = await Promise.all(ids.toReversed().map(ask));
  expect(answers.toReversed()).toEqual(['in', 'in', 'held', 'held', 'held']);
  const { turns } = await showQueue(as('viewer'));
  expect(turns.map(({ waiting }) => waiting.place)).toEqual([null, null, 1, 2, 3]);
  expect(turns[3].waiting.text).toBe('Number 2 in line: the organization runs 2 turns at a time.');
  expect((await showQueue(as('viewer', 'web'))).turns).toEqual([]);
});

test('a turn that waits for its own agent or project holds up no other', async () => {
  await limit({ organization: 3, project: 2, agent: 1 });
  const ids = await line(
    {},
    {},
    { agent: 'b' },
    { agent: 'c' },
    { project: 'web' },
    { project: 'api' },
  );
  expect(await Promise.all(ids.map(ask))).toEqual(['in', 'held', 'in', 'held', 'in', 'held']);
});

test('each turn of one Goal needs a slot of its own', async () => {
  await limit({ organization: 2 });
  const [goalId] = await line({});
  for (const number of [2, 3]) {
    await db.turn.create({ data: { goalId, number, agent: `agent-${number}`, held: true } });
  }
  const answers = await Promise.all([3, 2, 1].map((number) => askFor(goalId, number)));
  expect(answers).toEqual(['held', 'in', 'in']);
});

test("a dead worker's slot goes to the next, and its turn must then wait", async () => {
  await limit({ organization: 1 });
  const [dead, next] = await line({}, {});
  await takeLease(db, dead, 1, false);
  await sweepQueue(db);
  expect([await ask(next), await woken()]).toEqual(['held', []]);

  const heartbeatAt = new Date(Date.now() - 31_000);
  await db.turn.updateMany({ where: { goalId: dead }, data: { heartbeatAt } });
  await sweepQueue(db);
  expect([await woken(), await ask(next)]).toEqual([[next], 'in']);
  expect(await takeLease(db, dead, 1, false)).toEqual({ kind: 'held' });
});

test("a budget's last turns go to no more Goals than it has turns", async () => {
  await define(db, { kind: 'budget', name: 'b', scope: 'organization', period: 'month', turns: 2 });
  const ids = await line({}, {}, {}, {}, {});
  const results = await Promise.all(ids.map((id) => takeLease(db, id, 1, false)));
  expect(results.filter(({ status }) => status === 'running')).toHaveLength(2);
  expect(results.filter(({ shortfall }) => shortfall?.scope.name === 'organization')).toHaveLength(
    3,
  );
});

test('a pause holds only its scope, takes no slot, and is lifted only by name', async () => {
  await limit({ organization: 2 });
  const ids = await line({}, { agent: 'b' }, { project: 'web' });
  const target = { scope: 'agent:coder', project: 'default', reason: '' };
  await pause(as('admin', 'default'), target);
  expect(await Promise.all(ids.map(ask))).toEqual(['held', 'in', 'in']);
  const paused = await Promise.all(ids.map(async (id) => isPaused(db, await findGoal(db, id))));
  expect(paused).toEqual([true, false, false]);
  expect(await listPauses(as('viewer', 'web'))).toEqual([]);

  const wider = await resume(as('admin'), { ...target, scope: 'organization' });
  expect(wider).toMatchObject({ changed: false, pauses: [{ scope: 'agent:coder' }] });
  expect(await resume(as('admin'), target)).toEqual({ changed: true, pauses: [] });
  expect(await woken()).toContain(ids[0]);
  const acts = await db.ledgerEntry.findMany({
    where: { chain: 'admin' },
    orderBy: { sequence: 'asc' },
  });
  expect(acts.map(({ type }) => type)).toEqual(['service.paused', 'service.resumed']);
});

test.each([
  [as('approver'), 'organization', 'forbidden'],
  [as('admin', 'default'), 'organization', 'forbidden'],
  [as('admin', 'default'), 'project:web', 'forbidden'],
  [as('admin'), 'agent:mistyped', 'not_found'],
])('a pause is refused (%#)', async (caller, scope, code) => {
  const request = { scope, project: 'default', reason: '' };
  await expect(pause(caller, request)).rejects.toMatchObject({ code });
  expect(await db.pause.count()).toBe(0);
});
