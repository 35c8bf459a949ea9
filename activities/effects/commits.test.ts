import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { goalWithDial, step } from '@countersign/test/harness/dial';
import { beforeAll, describe, expect, it } from 'vitest';
import { openGate } from '../gates/open-gate';
import { overrideGate } from '../gates/override-gate';
import { showGate } from '../gates/show-gate';
import { requestRevert } from '../goals/revert-goal';
import { cancelGoal } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { sealCapsule } from '../turns/seal-capsule';
import { awaitCommit, planUndo } from './commits';
import { planEffect } from './plan-effect';
import { takeStep } from './take-step';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const { signal } = new AbortController();
const free = { name: 'free', effect: 'allow' };
const asked = [{ name: 'look' }];
const set = (to) => step('set', { to });

async function undo(goal, commit) {
  const catalog = await goal.dependencies.catalogs.open(goal.goal);
  const { steps } = await planUndo(catalog, await readStory(db, goal.goalId), commit);
  return goal.act(steps);
}

describe('a commit', () => {
  it('acts once when repeated, and again after another plan or its revert', async () => {
    const goal = await goalWithDial(db);
    const five = await goal.act([set(5)]);
    expect((await goal.act([set(5)], { revisions: { dial: '5' } })).commit).toBe(five.commit);
    await goal.act([set(6)]);
    const again = await goal.act([set(5)]);
    expect([goal.dial.value, goal.dial.sent.length]).toEqual([5, 3]);

    const back = await undo(goal, again.commit);
    expect(goal.dial.value).toBe(6);
    await expect(undo(goal, again.commit)).rejects.toThrow('left to revert');
    await expect(undo(goal, back.commit)).rejects.toThrow('itself a revert');
    await goal.act([set(5)]);
    expect([goal.dial.value, goal.dial.sent.length]).toEqual([5, 5]);
    goal.dial.faults = ['refused'];
    await goal.act([set(7)]);
    expect(await goal.close()).toEqual({
      outcome: 'partial',
      reason: expect.stringMatching(
        /^3 steps of 3 plans landed: dial\.\w+ ×3\. 3 were only acknowledged, and not confirmed\. Could not set the dial/,
      ),
    });
  });

  it('is retraced by a retried turn without acting, and a dead attempt commits nothing', async () => {
    const goal = await goalWithDial(db);
    const first = [await goal.act([set(5)]), await goal.act([set(6)])];
    const { lease } = await goal.nextAttempt();
    await expect(goal.submit([set(7)])).rejects.toThrow('is over');

    const retraced = [];
    for (const to of [5, 5, 6]) retraced.push((await goal.submit([set(to)], { lease })).commit);
    expect(retraced).toEqual([first[0].commit, first[0].commit, first[1].commit]);
    await goal.act([set(5)], { lease });
    expect([goal.dial.value, goal.dial.sent.length]).toEqual([5, 3]);
  });

  it('waits for those before it, and the next Capsule tells what people said', async () => {
    const goal = await goalWithDial(db, asked);
    const approver = await goal.house.approver();
    const [five, six] = [await goal.submit([set(5)]), await goal.submit([set(6)])];
    expect((await goal.submit([set(5)])).commit).toBe(five.commit);
    await goal.vote(six.commit, 'approve', { comment: 'Gently' }, approver);
    const wait = { lease: goal.lease, commit: six.commit, waitMs: 60_000, signal };
    expect(await awaitCommit(goal.dependencies, wait)).toMatchObject({
      status: 'awaiting_approval',
      reason: expect.stringContaining(five.commit),
    });
    expect([(await goal.carryOut()).state, goal.dial.sent]).toEqual(['waiting', []]);
    expect(await goal.show()).toMatchObject({
      status: 'running',
      gates: [{ request: { commit: { number: 1, turn: 1, agent: 'a' } } }],
    });

    await goal.vote(five.commit, 'reject', { comment: 'Too low' }, approver);
    expect(await goal.carryOut()).toEqual({ state: 'settled', untold: true });
    const taker = { agent: { name: 'a', adapter: 'command' }, duty: { kind: 'write' } };
    const occasion = { ...taker, artifact: null, attachments: [], setupFailure: null };
    expect((await sealCapsule(db, goal.lease, occasion)).capsule).toMatchObject({
      comments: [],
      commits: [
        { status: 'rejected', reason: 'approver rejected the plan: Too low' },
        { status: 'done', comments: [{ text: 'Gently' }], steps: [{ output: { was: 0 } }] },
      ],
    });
    expect(await goal.carryOut()).toEqual({ state: 'settled', untold: false });
    expect(await goal.submit([set(5)])).toMatchObject({ commit: five.commit, status: 'rejected' });
  });

  it('is refused past ten that are pending, which expire even behind another', async () => {
    const goal = await goalWithDial(db, asked);
    const commits = [];
    for (let to = 0; to < 10; to += 1) commits.push((await goal.submit([set(to)])).commit);
    await expect(goal.submit([set(10)])).rejects.toThrow('pending already');

    await db.gate.updateMany({ where: { id: commits[9] }, data: { expiresAt: new Date() } });
    await db.turn.updateMany({ where: { goalId: goal.goalId }, data: { status: 'ended' } });
    await goal.carryOut();
    const { status, commits: results } = await goal.show();
    expect([status, results[9].status]).toEqual(['waiting', 'expired']);
  });
});

describe('after its approval', () => {
  it('a plan is stopped by a new revision, a suspension or a missing grant', async () => {
    const goal = await goalWithDial(db, [free], { capabilities: ['dial.set'] });
    const reasonOf = async (...plan) => (await goal.act(...plan)).reason;
    expect(await reasonOf([set(1)], { revisions: { dial: '9' } })).toContain('has changed');
    expect(await reasonOf([step('keyed', { to: 1 })])).toContain("not among the Goal's");
    goal.dial.suspended = ['dial.set'];
    expect(await reasonOf([set(2)])).toContain('suspended');
    goal.dial.suspended = [];
    expect(await reasonOf([set(2)])).toContain('suspended');
    expect(goal.dial.sent).toEqual([]);

    const rebased = await goal.act([set(1), set(2)], { revisions: { dial: '0' } });
    expect([rebased.status, goal.dial.value]).toEqual(['done', 2]);
  });

  it('a value from an earlier step is scrubbed, bounded, type-checked and judged', async () => {
    const cap = { name: 'cap', when: 'plan.steps.exists(s, "to" in s.input && s.input.to == 2)' };
    const goal = await goalWithDial(db, [free, cap]);
    goal.dependencies.secrets.remember('hunter2-hunter2');
    const feed = (field, given = {}) =>
      goal.act([step('read', given, { id: 'r' }), set({ $from: `r.${field}` })]);

    expect([(await feed('next')).status, goal.dial.value]).toEqual(['done', 1]);
    expect((await feed('next', { again: true })).reason).toContain('by the rule "cap"');
    expect(await feed('word', { word: 'hunter2-hunter2' })).toMatchObject({
      reason: expect.stringContaining('must be number'),
      steps: [{ output: { word: '[secret]' } }, { status: 'failed' }],
    });
    expect(await feed('big', { big: 'x'.repeat(300_000) })).toMatchObject({
      reason: expect.stringContaining('no earlier step gave'),
      steps: [{ output: { next: 2, $cut: ['big'] } }, { status: 'failed' }],
    });
    expect(goal.dial.sent).toHaveLength(1);
  });

  it('a keyed step is sent again with its key, and a rule sees that it is destructive', async () => {
    const goal = await goalWithDial(db, [
      { ...free, when: 'plan.destructive && agent.name == "a"' },
    ]);
    goal.dial.faults = ['unavailable'];
    await expect(goal.act([step('keyed', { to: 1 })])).rejects.toThrow('stuck');
    await goal.carryOut();

    const [{ commit, steps }] = (await goal.show()).commits;
    expect([steps[0].status, goal.dial.sent]).toEqual([
      'acknowledged',
      [`${commit}/0`, `${commit}/0`],
    ]);
    expect((await goal.act([set(2)])).status).toBe('awaiting_approval');
  });
});

describe('a step of unknown outcome', () => {
  async function inDoubt(...rules) {
    const goal = await goalWithDial(db, [free, ...rules]);
    goal.dial.faults = ['unavailable'];
    expect((await goal.act([set(5), set(6)])).status).toBe('awaiting_approval');
    const openGateId = async () => (await goal.show()).gates[0].id;
    return { ...goal, openGateId, id: await openGateId() };
  }

  it('is not allowed by a rule, and goes on by the word of a person, never as confirmed', async () => {
    const goal = await inDoubt({ ...free, name: 'anything', gates: ['unknown'] });
    await expect(goal.vote(goal.id, 'approve')).rejects.toThrow('Choose one of:\n  landed: ');
    await expect(goal.vote(goal.id, 'approve', { choice: 'no' })).rejects.toThrow('no option "no"');
    await expect(goal.vote(goal.id, 'reject', { choice: 'retry' })).rejects.toThrow('Only an');
    await goal.vote(goal.id, 'approve', { choice: 'landed' });
    await goal.carryOut();

    expect((await goal.show()).effects).toMatchObject([
      { status: 'acknowledged', attestedBy: [{ id: goal.house.admin.actor.person.id }] },
      { status: 'acknowledged' },
    ]);
    expect([goal.dial.value, goal.dial.sent.length]).toEqual([6, 2]);
  });

  it('is sent once more when a quorum agrees on that, and an override names its choice', async () => {
    const goal = await inDoubt({ name: 'two', gates: ['unknown'], quorum: 2 });
    const { admin, approver } = goal.house;
    const [ann, bob, cy] = [await approver(), await approver(), await approver()];
    await goal.vote(goal.id, 'approve', { choice: 'landed' }, ann);
    await goal.vote(goal.id, 'approve', { choice: 'retry' }, bob);
    expect(await showGate(admin, goal.id)).toMatchObject({
      status: 'open',
      needs: [{ missing: 1 }],
    });
    await goal.vote(goal.id, 'approve', { choice: 'retry' }, cy);
    expect((await showGate(admin, goal.id)).choice).toBe('retry');
    goal.dial.faults = ['unavailable'];
    await goal.carryOut();
    expect(goal.dial.sent).toHaveLength(2);

    const { id, digest, request } = await showGate(admin, await goal.openGateId());
    expect(request).toMatchObject({ kind: 'unknown', index: 0, attempt: 2 });
    const override = { id, digest, reason: 'I looked' };
    await expect(overrideGate(admin, override)).rejects.toThrow('needs a choice');
    await overrideGate(admin, { ...override, choice: 'retry' });
    await goal.carryOut();
    expect((await goal.show()).effects.map(({ attempt }) => attempt)).toEqual([3, 1]);
    expect((await goal.close()).outcome).toBe('adopted');
  });

  it('is also what a keyed step comes to, once it has been tried often enough', async () => {
    const goal = await goalWithDial(db);
    const { commit: gateId } = await goal.submit([step('keyed', { to: 1 })]);
    const input = { goalId: goal.goalId, gateId, index: 0 };
    goal.dial.faults = ['unavailable', 'unavailable'];

    await expect(takeStep(goal.dependencies, input, { tries: 9 })).rejects.toThrow('stuck');
    expect((await takeStep(goal.dependencies, input, { tries: 10 })).state).toBe('asking');
  });

  it('stays unknown if the gate is rejected, which stops the plan', async () => {
    const goal = await inDoubt();
    await goal.vote(goal.id, 'reject');

    expect(await goal.act([set(5), set(6)])).toMatchObject({
      status: 'unknown',
      steps: [
        { status: 'unknown', detail: expect.stringContaining('stuck') },
        { status: 'not_run' },
      ],
    });
    expect([goal.dial.sent.length, (await goal.close()).outcome]).toEqual([1, 'partial']);
  });
});

describe('the ending', () => {
  it('of a plan that failed midway offers its undo, and is a failure once that is taken', async () => {
    const goal = await goalWithDial(db);
    goal.dial.faults = [null, 'refused'];
    const result = await goal.act([set(1), set(2), set(3)]);
    expect(result).toMatchObject({
      status: 'partial',
      revertible: true,
      reason: expect.stringContaining(`revert ${result.commit}`),
      steps: [{ status: 'acknowledged' }, { status: 'failed' }, { status: 'not_run' }],
    });

    goal.dial.faults = ['refused'];
    expect((await undo(goal, result.commit)).status).toBe('failed');
    await undo(goal, result.commit);
    expect([goal.dial.value, (await goal.close()).outcome]).toEqual([0, 'failed']);
  });

  it('is rejected if the only plan was, and unchanged if the agent took it back', async () => {
    const denied = await goalWithDial(db, [{ name: 'no', effect: 'deny' }]);
    expect((await denied.submit([set(1)])).status).toBe('rejected');
    expect(await denied.carryOut()).toEqual({ state: 'settled', untold: false });
    expect((await denied.close()).outcome).toBe('rejected');

    const goal = await goalWithDial(db);
    await undo(goal, (await goal.act([set(1)])).commit);
    expect((await goal.close()).outcome).toBe('unchanged');
  });

  it('is partial after a cancel, and a revert takes back what can be and says what stays', async () => {
    const goal = await goalWithDial(db);
    const { dependencies, goalId, house } = goal;
    await goal.act([step('keyed', { to: 1 }), set(2), set(3)]);
    await cancelGoal(house.admin, goalId);
    expect(await goal.close('cancelled')).toEqual({
      outcome: 'partial',
      reason: expect.stringContaining('cancelled it'),
    });

    await requestRevert(house.admin, goalId);
    const plan = await planEffect(dependencies, { goalId, purpose: { kind: 'revert' } });
    const gateId = await openGate(db, { goalId, matter: { kind: 'action', plan } });
    for (const index of [0, 1]) await takeStep(dependencies, { goalId, gateId, index });
    expect([goal.dial.value, await goal.close(null, 1)]).toEqual([
      1,
      { outcome: 'partial', reason: expect.stringContaining('not be undone: keyed the dial') },
    ]);
    await expect(requestRevert(house.admin, goalId)).rejects.toThrow('cannot be undone');
  });
});
