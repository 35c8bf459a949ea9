import type { Database } from '@countersign/prisma/client';
import { arenaUnder } from '@countersign/test/harness/arena-at-gate';
import { freshDatabase } from '@countersign/test/harness/database';
import { beforeAll, describe, expect, it } from 'vitest';
import { itemOf } from '../channels/item';
import { describeGate } from '../gates/deciders';
import { listGates } from '../gates/list-gates';
import { openGate, readGate } from '../gates/open-gate';
import { showGate } from '../gates/show-gate';
import { showGoal } from '../goals/show-goal';
import { putObject } from '../ledger/blobs';
import { signContract } from './sign-contract';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const objection = { from: 'challenge', agent: 'beta', claim: 'It misses the docs' };
const sign = ({ goalId }, gate) => signContract(db, { goalId, gateId: gate.id });
const notice = ({ id, project }, type = 'gate.opened') =>
  itemOf(db, { type, project, gateId: id }, 'http://127.0.0.1');

async function receiptOf({ goalId }) {
  const { envelope } = await db.receipt.findFirstOrThrow({ where: { goalId } });
  const { payload } = typeof envelope === 'string' ? JSON.parse(envelope) : envelope;
  return JSON.parse(Buffer.from(payload, 'base64').toString()).predicate;
}

describe('a person at the select gate', () => {
  it('is told what went wrong, signs the draft that was shown, and leaves a record', async () => {
    const arena = await arenaUnder(db);
    await arena.publish();
    const gate = await arena.open();

    expect(gate.headline).toBe(
      'Select one of 2 Proposals, and sign its Contract. The trial of B passed. Proposals closed at the deadline. Absent: gamma did not answer in time.',
    );
    expect(gate.warnings).toEqual([
      'The propose barrier closed at its deadline, without every answer.',
      'gamma was absent from the propose barrier. gamma was silent.',
      'The trial of A failed 1 check: "tests".',
      'Proposal A went unchallenged: no other agent examined it.',
    ]);
    expect(await notice(gate)).toMatchObject({
      label: 'Selection needed',
      facts: expect.arrayContaining([['Option B-team', 'alpha: With a team of 2: Way B']]),
      ballot: { choices: [] },
    });
    expect((await arena.open()).id).toBe(gate.id);
    await expect(sign(arena, gate)).rejects.toThrow('has selected no bid');
    await expect(arena.decide(gate, 'approve')).rejects.toThrow('needs a choice');

    await arena.decide(gate, 'approve', { choice: 'B-team', comment: 'It passes' });
    const selection = await sign(arena, gate);

    expect(selection).toMatchObject({
      agents: ['alpha', 'spare'],
      members: [{ role: 'scout', agents: ['beta', 'spare'], dependsOn: [] }],
      trial: { verified: true, failure: null },
    });
    expect(await sign(arena, gate)).toEqual(selection);
    const view = await showGoal(arena.admin, arena.goalId);
    expect(view.contract).toEqual(gate.arena.bids[2].contract);
    expect(view.proposals.map(({ standing }) => standing)).toEqual(['lost', 'selected']);
    const held = await db.allotment.findFirst({ where: { goalId: arena.goalId, agent: 'beta' } });
    expect(held.limits.microUsd).toBe(1_000_000);
    await arena.close();
    expect(await receiptOf(arena)).toMatchObject({
      goal: { contract: gate.request.bids[2].contract },
      proposals: [
        { id: 'A', selected: false, result: { passed: false } },
        { id: 'B', selected: true },
      ],
      absent: [{ agent: 'gamma' }],
      dissent: [objection],
      decisions: [{ reason: 'It passes', lost: ['A', 'B'], dissent: [objection] }],
    });
  });

  it('needs no choice where there is one option, and may ask for another round', async () => {
    const arena = await arenaUnder(db);
    await arena.publish();
    const first = await arena.decide(await arena.open(), 'revise', { comment: 'Smaller' });
    await arena.publish(2, { alone: true });
    const second = await arena.decide(await arena.open(2), 'approve');

    expect(second).toMatchObject({ supersedes: first.id, choice: 'A', arena: { round: 2 } });
    expect(await showGate(arena.admin, first.id)).toMatchObject({
      supersededBy: second.id,
      reason: 'Smaller',
      arena: { round: 1, selected: null },
    });
    expect((await sign(arena, second)).trial.failure).toBe('the check "tests" fails');
  });

  it('ends the Goal by rejecting all, or by never deciding', async () => {
    const [rejected, ignored] = [await arenaUnder(db), await arenaUnder(db)];
    for (const arena of [rejected, ignored]) await arena.publish();
    await rejected.decide(await rejected.open(), 'reject', { comment: 'Neither' });
    const { id } = await ignored.open();
    await db.gate.update({ where: { id }, data: { expiresAt: new Date(0) } });
    await readGate(db, id);

    expect([await rejected.close(), await ignored.close()]).toEqual([
      { outcome: 'rejected', reason: 'approver rejected every Proposal: Neither' },
      { outcome: 'expired', reason: 'Nobody decided the select gate in time.' },
    ]);
    expect((await receiptOf(rejected)).decisions[0].lost).toEqual(['A', 'B', 'B-team']);
  });
});

describe('a rule', () => {
  const when = 'arena.trials && arena.options.all(o, o.lines + 1 == 3 && o.challenges <= 1)';
  const allow = { name: 'auto', gates: ['select', 'adopt'], effect: 'allow' };

  it('asks a person if no trial passed', async () => {
    const arena = await arenaUnder(db, allow);
    await arena.publish(1, { passes: false });

    const gate = await arena.open();

    expect([gate.status, gate.warnings[0]]).toEqual([
      'open',
      expect.stringContaining('no trial passed'),
    ]);
  });

  it('selects the trial that passed, and adopts only once its review has passed', async () => {
    const arena = await arenaUnder(
      db,
      { ...allow, name: 'pick', gates: ['select'], when },
      { ...allow, gates: ['adopt'], when: 'review.dissent <= 2' },
    );
    await arena.publish();
    const gate = await arena.open();
    expect(gate).toMatchObject({
      status: 'approved',
      choice: 'B',
      reason: 'B is chosen: its trial passed; of those left, it needs the fewest agents.',
    });

    const { artifact } = (await sign(arena, gate)).trial.work;
    const words = { action: 'count', consequence: 'Count up.', target: 'the counter' };
    const step = { capability: 'count.up', major: 1, undo: false, input: {}, reversible: true };
    const plan = await putObject(db, { version: 1, artifact, steps: [{ ...step, ...words }] });
    const adoptAfter = async (verdict?) => {
      const review = { agent: 'judge', turn: 9, artifact, verdict, findings: ['No docs'] };
      if (verdict) await arena.add('review.published', review);
      const matter = { kind: 'adopt', plan };
      return showGate(arena.admin, await openGate(db, { goalId: arena.goalId, matter }));
    };

    expect(await adoptAfter()).toMatchObject({
      status: 'open',
      warnings: expect.arrayContaining([expect.stringMatching(/^Unreviewed/)]),
    });
    expect(await adoptAfter('fail')).toMatchObject({
      status: 'open',
      warnings: expect.arrayContaining(['The reviewer, judge, failed this change.']),
      review: { verdict: 'fail' },
      dissent: [objection, { from: 'review', claim: 'No docs' }],
    });
    expect(await adoptAfter('pass')).toMatchObject({ status: 'approved', dissent: [objection] });
  });
});

describe('a blind selection', () => {
  const named = /alpha|beta|gamma/;
  const goalOf = async ({ admin, goalId }) => {
    const { submission, agents, ...rest } = await showGoal(admin, goalId);
    return JSON.stringify(rest);
  };

  it('names no author from the start, through a revision, until one is selected', async () => {
    const arena = await arenaUnder(db, { name: 'fair', blind: true, when: 'goal.risk == "low"' });
    await arena.publish();
    expect(await goalOf(arena)).not.toMatch(named);
    await arena.decide(await arena.open(), 'revise', { comment: 'Again' });
    await arena.setRules();
    expect(await goalOf(arena)).not.toMatch(named);
    await arena.setRules({ name: 'fair', gates: ['select'], blind: true });
    await arena.publish(2);
    const gate = await arena.open(2);

    const listed = await listGates(arena.admin, { all: true, offset: 0, limit: 9 });
    const told = [gate, listed, await describeGate(db, gate.id), await notice(gate)];
    expect(JSON.stringify(told) + (await goalOf(arena))).not.toMatch(named);
    expect(gate.options.map(({ agent }) => agent)).toEqual(['Agent A', 'Agent B', 'Agent B']);
    expect(gate.arena.authorsHidden).toBe(true);

    const decided = await arena.decide(gate, 'approve', { choice: 'B' });

    expect([decided.options[1].agent, decided.arena.authorsHidden]).toEqual(['alpha', false]);
    expect((await sign(arena, gate)).agents[0]).toBe('alpha');
  });

  it('hides nothing of a Goal that its rule is not about', async () => {
    const arena = await arenaUnder(db, { name: 'fair', blind: true, when: 'goal.risk == "high"' });
    await arena.publish();

    expect(await goalOf(arena)).toMatch(named);
  });
});
