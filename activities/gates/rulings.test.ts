import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { define } from '@countersign/test/harness/goal-at-gate';
import { governed } from '@countersign/test/harness/governed';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { closeRun } from '../goals/close-run';
import { needsSubmitGate, openGate } from './open-gate';
import { overrideGate } from './override-gate';
import { showGate } from './show-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const lawyer = { name: 'lawyer', approvers: ['group:legal'] };
const freeze = { name: 'freeze', effect: 'deny' };
const close = ({ dependencies, goalId }) =>
  closeRun(dependencies, { goalId, run: 0, ending: null });
const override = ({ admin, gateId: id, digest }, more = {}, caller = admin) =>
  overrideGate(caller, { id, digest, reason: 'Counsel is away', ...more });

describe('a rule', () => {
  it('that denies closes the gate with no votes, and ends the Goal with its name', async () => {
    const goal = await (await governed(db, freeze)).goal();

    expect(await showGate(goal.admin, goal.gateId)).toMatchObject({
      status: 'rejected',
      votes: [],
      rules: [{ policy: 'house', rule: 'freeze', ruleVersion: 1 }],
    });
    expect(await close(goal)).toEqual({
      outcome: 'rejected',
      reason: expect.stringContaining('"freeze"'),
    });
  });

  it("that allows raises a Goal's budget three times, and a wider one never", async () => {
    const house = await governed(db, { name: 'go on', gates: ['budget'], effect: 'allow' });
    const { goalId } = await house.goal();
    const ask = async (turn, scope?, round?) => {
      const matter = {
        kind: 'budget',
        turn,
        round,
        shortfall: { dimension: 'usd', needed: 1, scope },
      };
      return showGate(house.admin, await openGate(db, { goalId, matter }));
    };
    const scope = { name: 'monthly', text: 'The monthly budget is spent.' };

    const [wider, again] = [await ask(1, scope, 0), await ask(1, scope, 1)];
    expect([wider.status, wider.request.to]).toEqual(['open', wider.request.from]);
    expect(again.digest).not.toBe(wider.digest);
    const own = [await ask(1), await ask(2), await ask(3), await ask(4)];
    expect(own.map(({ status }) => status)).toEqual(['approved', 'approved', 'approved', 'open']);
  });

  it('makes a submit gate only by speaking about the submission, and may deny it while it waits', async () => {
    const house = await governed(db, lawyer);
    const { goalId } = await house.goal();
    expect(await needsSubmitGate(db, goalId)).toBe(false);
    await house.setRules({ name: 'look first', gates: ['submit'] });
    expect(await needsSubmitGate(db, goalId)).toBe(true);

    const id = await openGate(db, { goalId, matter: { kind: 'submit' } });
    await house.setRules({ ...freeze, gates: ['submit'] });
    await house.vote(await house.approver(), id);
    expect(await showGate(house.admin, id)).toMatchObject({
      status: 'rejected',
      rules: [{ rule: 'freeze' }],
    });
  });
});

describe('just before the effect', () => {
  async function approved() {
    const house = await governed(db, lawyer);
    const counsel = await house.approver('legal');
    const goal = await house.goal();
    await goal.vote('approve', counsel);
    return { house, counsel, goal };
  }

  it('a deny rule that came after the approval stops it', async () => {
    const { house, goal } = await approved();
    await house.setRules(freeze);

    expect([await goal.take(), goal.farSide.count]).toEqual([false, 0]);
    expect(await close(goal)).toEqual({
      outcome: 'rejected',
      reason: expect.stringContaining('version 2'),
    });
  });

  it('a voter who has left the group stops it', async () => {
    const { counsel, goal } = await approved();
    await db.user.update({ where: { id: counsel.actor.person.id }, data: { groups: [] } });

    await goal.take();
    expect(await close(goal)).toEqual({
      outcome: 'failed',
      reason: expect.stringContaining('lost the right'),
    });
    expect(goal.farSide.count).toBe(0);
  });
});

describe('an override', () => {
  it('takes an admin in person, a reason and the digest, and is on the admin chain', async () => {
    const house = await governed(db, lawyer);
    const goal = await house.goal();
    const borrowed = { ...house.admin, actor: { ...house.admin.actor, borrowed: true } };

    await expect(override(goal, {}, await house.approver('legal'))).rejects.toThrow('admin role');
    await expect(override(goal, {}, borrowed)).rejects.toThrow('Somebody else made this token');
    await expect(override(goal, { reason: ' ' })).rejects.toThrow('needs a reason');
    await expect(override(goal, { digest: goal.plan })).rejects.toThrow('not what the gate');
    await override(goal);

    expect(await goal.take()).toBe(true);
    expect((await showGate(house.admin, goal.gateId)).override).toMatchObject({
      reason: 'Counsel is away',
    });
    expect(await db.ledgerEntry.count({ where: { chain: 'admin', type: 'gate.overridden' } })).toBe(
      1,
    );
  });

  it('cannot beat a deny, and can be switched off', async () => {
    const house = await governed(db, lawyer);
    const goal = await house.goal();
    await house.setRules(freeze);
    await expect(override(goal)).rejects.toThrow('cannot beat a deny');

    await house.setRules(lawyer);
    await define(db, { kind: 'settings', override: false });
    onTestFinished(() => define(db, { kind: 'settings', selfApproval: true }));
    await expect(override(goal)).rejects.toThrow('switched off');
    expect(await showGate(house.admin, goal.gateId)).toMatchObject({
      status: 'open',
      canOverride: false,
    });
  });
});
