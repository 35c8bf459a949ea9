import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { afterAll, expect, it } from 'vitest';
import { withGoal } from '../goals/lock-goal';
import { record } from '../ledger/chain';
import { issueReceipt } from '../ledger/issue-receipt';
import { newId } from '../service/ids';
import { learnFromReceipts, rebuildReputation } from './learn';
import { showAgent } from './show-agents';

const { db, drop } = await freshDatabase();
afterAll(drop);

const agent = { kind: 'agent', name: 'a', adapter: 'command', command: ['true'] };

function sign(goalId, outcome, { run = 0, by = signer }) {
  return withGoal(db, goalId, (tx, goal) =>
    issueReceipt(tx, by, { ...goal, run }, { outcome, reason: outcome }),
  );
}

/** The agent "a" works for $0.25, and a person approves. */
async function approvedGoal(project, by = signer) {
  const { goalId, admin, vote } = await goalAtGate(db, { project });
  const at = new Date().toISOString();
  const content = {
    ...{ version: 1, number: 1, agent: 'a', phase: 'execute', status: 'completed', attempts: 1 },
    ...{ capsule: null, sandbox: null, program: null, metered: true, startedAt: at, endedAt: at },
    ...{ answer: null, artifact: null, shortfall: null, problem: null, output: null },
  };
  await record(db, goalId, 1, { type: 'turn.ended', content });
  await db.reservation.create({
    data: {
      ...{ id: newId('call'), goalId, turn: 1, attempt: 1, agent: 'a', model: 'small' },
      ...{ status: 'settled', reservedMicroUsd: 250_000, reservedTokens: 0, costMicroUsd: 250_000 },
    },
  });
  await vote('approve');
  await sign(goalId, 'adopted', { by });
  return { goalId, admin, show: () => showAgent(admin, project, 'a') };
}

it('learns from a Receipt, and again from its follow-up', async () => {
  const { goalId, show } = await approvedGoal('followed');
  expect((await show()).records).toMatchObject([
    { role: 'writer', domain: 'general', all: { goals: 1, solved: 1 }, microUsd: 250_000 },
  ]);
  await learnFromReceipts(db);
  await sign(goalId, 'closed', { run: 1 });
  const ahead = await show();
  expect(await db.reputationEvent.count({ where: { goal: goalId } })).toBe(1);
  await learnFromReceipts(db);
  expect(await show()).toEqual(ahead);
  expect(ahead).toMatchObject({
    records: [{ all: { goals: 1, solved: 0 } }],
    events: [
      { cause: 'closed', stands: true },
      { cause: 'approved', stands: false },
    ],
  });
});

it('learns from a Receipt of the first release, which has no cost for each turn', async () => {
  const seal = (payload) => {
    const statement = JSON.parse(payload.toString());
    delete statement.predicate.costs;
    return signer.seal(Buffer.from(JSON.stringify(statement)));
  };
  const { show } = await approvedGoal('released', { ...signer, seal });
  expect((await show()).records).toMatchObject([{ all: { solved: 1 }, microUsd: 250_000 }]);
});

it('keeps the record of each version apart', async () => {
  const { show } = await approvedGoal('upgraded');
  await define(db, { ...agent, project: 'upgraded', description: 'The same' });
  expect((await show()).records).toHaveLength(1);
  await define(db, { ...agent, project: 'upgraded', command: ['false'] });
  expect(await show()).toMatchObject({ records: [], earlierResults: 1 });
});

it('keeps a record in its project until that is shared, and then shows no Goal of it', async () => {
  await approvedGoal('giving');
  await define(db, { ...agent, project: 'taking' });
  const viewer = await callerWith(db, 'viewer', 'taking');
  await expect(showAgent(viewer, 'giving', 'a')).rejects.toMatchObject({ code: 'forbidden' });
  expect((await showAgent(viewer, 'taking', 'a')).records).toEqual([]);

  await define(db, { kind: 'settings', selfApproval: true, shareFit: ['giving'] });

  expect(await showAgent(viewer, 'taking', 'a')).toMatchObject({
    records: [{ all: { goals: 1 } }],
    sharedResults: 1,
    events: [],
  });
  await define(db, { kind: 'settings', selfApproval: true, shareFit: [] });
  expect((await showAgent(viewer, 'taking', 'a')).records).toEqual([]);
});

it('rebuilds the same record, for an admin of every project', async () => {
  const { admin, show } = await approvedGoal('rebuilt');
  await learnFromReceipts(db);
  const before = await show();
  await db.reputationEvent.updateMany({ data: { positive: false } });
  await expect(rebuildReputation(admin)).rejects.toThrow(/admin/);
  expect(await show()).not.toEqual(before);

  await rebuildReputation(await callerWith(db, 'admin', '*'));

  expect(await show()).toEqual(before);
});
