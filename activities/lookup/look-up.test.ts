import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { afterAll, expect, it } from 'vitest';
import { lookUp } from './look-up';

const { db, drop } = await freshDatabase();
afterAll(drop);

async function titled(title: string, project = 'acme') {
  const made = await goalAtGate(db, { project });
  await db.goal.update({ where: { id: made.goalId }, data: { title } });
  await db.gate.update({ where: { id: made.gateId }, data: { title } });
  return made;
}

const open = await titled('Sales of week 3');
const decided = await titled('Raise sales by 5% in 中国');
await decided.vote('approve');
await titled('Sales elsewhere', 'other');
const sources = [{ name: 'events', push: true, record: { object: 'row.id' } }];
await define(
  db,
  { kind: 'playbook', project: 'acme', name: 'sales-report', goal: { title: 'Again' } },
  { kind: 'watch', project: 'acme', name: 'sales-drop', sources, levels: { any: 0 } },
  { kind: 'agent', project: 'acme', name: 'salesman', adapter: 'command', command: ['true'] },
);
const round = { id: 'round_7k2m9xq4c1bd', project: 'acme', name: 'sales-drop' };
await db.round.create({ data: { ...round, key: 'one', trigger: 'manual' } });
const viewer = await callerWith(db, 'viewer', 'acme');

const find = (query: string, caller = viewer, limit = 5) => lookUp(caller, { query, limit });
const ids = (rows) => rows.map(({ id }) => id);
const everything = async (...args) => Object.values(await find(...args)).flat();

it('finds each kind, newest Goal first, and of gates only the open', async () => {
  const found = await find('SALES');
  expect(ids(found.goals)).toEqual([decided.goalId, open.goalId]);
  expect(ids(found.gates)).toEqual([open.gateId]);
  expect(found).toMatchObject({
    playbooks: [{ name: 'sales-report' }],
    watches: [{ name: 'sales-drop' }],
    agents: [{ name: 'salesman' }],
  });
  expect((await find('sales', viewer, 1)).goals).toHaveLength(1);
  expect((await find('branch')).capabilities[0]).toMatchObject({
    project: 'acme',
    id: expect.stringMatching(/branch/i),
  });
});

it('wants every word, in any order and to the letter', async () => {
  expect(ids((await find(' week  sales ')).goals)).toEqual([open.goalId]);
  for (const query of ['%', '中国'])
    expect(ids((await find(query)).goals)).toEqual([decided.goalId]);
  expect(await everything('sales zebra')).toEqual([]);
  expect(await everything('  ')).toEqual([]);
});

it('finds by id, a decided gate and a Round too', async () => {
  expect(ids(await everything(decided.gateId))).toEqual([decided.gateId]);
  expect(ids(await everything(open.goalId.slice(5, 13)))).toEqual([open.gateId, open.goalId]);
  expect(await everything(round.id)).toEqual([{ ...round, number: null }]);
});

it('finds nothing of a project that the caller may not read', async () => {
  const outsider = await callerWith(db, 'admin', 'other');
  expect((await everything('sales', outsider)).map(({ project }) => project)).toEqual([
    'other',
    'other',
  ]);
  for (const id of [open.goalId, open.gateId, round.id])
    expect(await everything(id, outsider)).toEqual([]);
});
