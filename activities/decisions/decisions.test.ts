import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith } from '@countersign/test/harness/goal-at-gate';
import { governed } from '@countersign/test/harness/governed';
import { parse } from 'csv-parse/sync';
import { afterAll, expect, it } from 'vitest';
import { castVote } from '../gates/cast-vote';
import { overrideGate } from '../gates/override-gate';
import { closeRun } from '../goals/close-run';
import { withGoal } from '../goals/lock-goal';
import { record } from '../ledger/chain';
import { exportDecisions } from './export-decisions';
import { listDecisions } from './list-decisions';

const { db, drop } = await freshDatabase();
afterAll(drop);

const house = await governed(db, { name: 'look', approvers: ['role:approver'] });
const [ada, ben] = [await house.approver(), await house.approver()];
const viewer = await callerWith(db, 'viewer', house.project);
const emailOf = ({ actor }) => actor.person.email;

const observe = ({ goalId }, name) =>
  withGoal(db, goalId, (tx) =>
    record(tx, goalId, name, {
      type: 'evidence.recorded',
      content: {
        ...{ version: 1, level: 'reproduced', kind: 'check', name, artifact: null, run: null },
        ...{ tree: '0'.repeat(40), source: 'verifier', method: name, passed: true, detail: '' },
      },
    }),
  );

const approved = await house.goal();
await observe(approved, 'in time');
await approved.vote('approve', ada);
await observe(approved, 'too late');
await approved.take();
const rejected = await house.goal();
const comment = 'No.\u202e';
await castVote(ben, { id: rejected.gateId, digest: rejected.digest, verb: 'reject', comment });
await closeRun(rejected.dependencies, { goalId: rejected.goalId, run: 0, ending: null });
const overridden = await house.goal();
await overrideGate(await callerWith(db, 'admin', house.project), {
  id: overridden.gateId,
  digest: overridden.digest,
  reason: 'Nobody is awake.',
});
const lapsed = await house.goal();
const ending = { outcome: 'failed', reason: 'Ended for the test.' };
await closeRun(lapsed.dependencies, { goalId: lapsed.goalId, run: 0, ending });
await house.goal();
await house.setRules({ name: 'freeze', effect: 'deny' });
const denied = await house.goal();
const elsewhere = await (await governed(db, { name: 'freeze', effect: 'deny' })).goal();

const all = [denied, lapsed, overridden, rejected, approved].map(({ gateId }) => gateId);
const list = (filter = {}, most?) =>
  listDecisions(viewer, { offset: 0, limit: 50, ...filter }, most);
const gates = async (filter) => (await list(filter)).decisions.map(({ gate }) => gate);

it("shows a viewer their project's Decisions, newest first, and who made each", async () => {
  const { decisions, totals, cutAt } = await list();
  expect(decisions.map(({ gate }) => gate)).toEqual(all);
  expect(decisions.map(({ by }) => by)).toEqual(['rule', 'nobody', 'override', 'people', 'people']);
  expect(decisions[3].receipt).toBe(1);
  expect(totals).toMatchObject({ all: 5, approved: 2, rejected: 2, by: { people: 2, rule: 1 } });
  expect(totals.deciders).toHaveLength(4);
  expect(totals.deciders).toContainEqual(
    expect.objectContaining({ email: emailOf(ada), approved: 1 }),
  );
  expect(totals.deciders).toContainEqual(
    expect.objectContaining({ name: '"freeze" (house v2)', email: null, rejected: 1 }),
  );
  expect(cutAt).toBeNull();
  await expect(list({ project: elsewhere.admin.actor.roles[0].project })).rejects.toThrow(/viewer/);
});

it('gives the Evidence that there was at the time, and what came of it', async () => {
  const [decision] = (await list({ person: emailOf(ada).toUpperCase() })).decisions;
  expect(decision).toMatchObject({
    gate: approved.gateId,
    consequence: 'Count up.',
    checks: [],
    evidence: [{ name: 'in time' }],
    effects: [{ status: 'confirmed' }],
  });
});

it('narrows by period, status, kind and decider, and counts more than it shows', async () => {
  const { at } = (await list()).decisions[2];
  expect(await gates({ since: at })).toEqual(all.slice(0, 3));
  expect(await gates({ until: at })).toEqual(all.slice(3));
  expect(await gates({ status: 'rejected', by: 'people' })).toEqual([rejected.gateId]);
  expect(await gates({ kind: 'change' })).toEqual([]);
  expect(await list({ offset: 4, limit: 2 })).toMatchObject({
    decisions: [{}],
    totals: { all: 5 },
  });
  expect(await list({}, 3)).toMatchObject({ totals: { all: 3 }, cutAt: at });
});

it('finds in the ledger a Decision that an old row does not name', async () => {
  await db.gate.update({ where: { id: rejected.gateId }, data: { decision: null } });
  expect(await gates({ person: emailOf(ben) })).toEqual([rejected.gateId]);
});

it('exports each once, piece by piece, with no formula and no hidden character', async () => {
  await db.gate.updateMany({ data: { title: '=1+1' } });
  // Gates that closed in one millisecond must not fall between two pieces.
  await db.gate.updateMany({ where: { id: { in: all } }, data: { closedAt: new Date() } });
  let [text, cursor] = ['', undefined];
  do {
    const piece = await exportDecisions(viewer, { cursor }, 2);
    [text, cursor] = [text + piece.text, piece.next ?? undefined];
  } while (cursor);
  const rows = parse(text, { columns: true });
  expect(rows.map(({ url }) => url.split('/').at(-1)).sort()).toEqual(all.toSorted());
  expect(rows).toContainEqual(
    expect.objectContaining({ title: "'=1+1", votes: `${emailOf(ben)} reject: No.<U+202E>` }),
  );
  await expect(exportDecisions(viewer, { cursor: 'soon' })).rejects.toThrow(/cursor/);
});
