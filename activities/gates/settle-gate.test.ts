import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { governed } from '@countersign/test/harness/governed';
import { beforeAll, describe, expect, it } from 'vitest';
import { closeRun } from '../goals/close-run';
import { readStory } from '../ledger/chain';
import { whoCanDecide, whoCanRescue } from './deciders';
import { listGates } from './list-gates';
import { readGate } from './open-gate';
import { reconsiderOpenGates } from './reconsider';
import { showGate } from './show-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const hourMs = 3_600_000;
const editor = { name: 'editor', approvers: ['group:editors'] };
const lawyer = { name: 'lawyer', approvers: ['group:legal'] };

const idOf = (caller) => caller.actor.person.id;
const change = (caller, data) => db.user.update({ where: { id: idOf(caller) }, data });
const statusOf = async ({ gateId }) => (await readGate(db, gateId)).status;
const recorded = async ({ goalId }, type) =>
  (await readStory(db, goalId, [type])).map(({ content }) => content);
const inbox = async (caller) =>
  (await listGates(caller, { mine: true, offset: 0, limit: 50 })).map(({ id }) => id);
const age = ({ gateId }, ms) =>
  db.gate.update({ where: { id: gateId }, data: { openedAt: new Date(Date.now() - ms) } });

describe('several asks', () => {
  it('are met by different people, even if the first to vote could meet either', async () => {
    const house = await governed(db, editor, lawyer);
    const [both, edits] = [
      await house.approver('editors', 'legal'),
      await house.approver('editors'),
    ];
    const goal = await house.goal();

    await goal.vote('approve', both);
    await goal.vote('approve', both);
    expect(await statusOf(goal)).toBe('open');
    await goal.vote('approve', edits);

    expect(await recorded(goal, 'gate.decided')).toMatchObject([
      { status: 'approved', votes: [{ by: both.actor.person }, { by: edits.actor.person }] },
    ]);
    expect(await goal.take()).toBe(true);
  });

  it('wait only for those who would help, and refuse those who could count for none', async () => {
    const house = await governed(db, editor, lawyer);
    const [first, second] = [await house.approver('editors'), await house.approver('editors')];
    const [counsel, other] = [await house.approver('legal'), await house.approver()];
    await change(house.admin, { groups: ['legal'] });
    const goal = await house.goal();
    await goal.vote('approve', first);

    await expect(goal.vote('reject', other)).rejects.toThrow('"lawyer" asks group:legal');
    await expect(goal.vote('approve')).rejects.toThrow('does not allow self-approval');
    expect(await whoCanDecide(db, goal.gateId)).toEqual([counsel.actor.person]);
    expect(await Promise.all([first, second, other, counsel].map(inbox))).toEqual([
      [],
      [],
      [],
      [goal.gateId],
    ]);
    await goal.vote('reject', second);
    expect(await statusOf(goal)).toBe('rejected');
  });

  it("void a disabled user's vote for good", async () => {
    const house = await governed(db, editor, lawyer);
    const [edits, counsel] = [await house.approver('editors'), await house.approver('legal')];
    const goal = await house.goal();
    await goal.vote('approve', edits);
    await change(edits, { disabledAt: new Date() });
    await reconsiderOpenGates(db);
    await expect(goal.vote('approve', edits)).rejects.toThrow('disabled');
    await change(edits, { disabledAt: null });

    await goal.vote('approve', counsel);
    expect(await statusOf(goal)).toBe('open');
    expect(await recorded(goal, 'vote.voided')).toMatchObject([{ by: { id: idOf(edits) } }]);
    await goal.vote('approve', edits);
    expect(await statusOf(goal)).toBe('approved');
  });

  it('do not count a vote for a group that the voter joined afterwards', async () => {
    const house = await governed(db, editor, lawyer);
    const [first, second] = [await house.approver('editors'), await house.approver('editors')];
    const goal = await house.goal();
    await goal.vote('approve', first);
    await goal.vote('approve', second);

    await change(second, { groups: ['editors', 'legal'] });
    expect(await statusOf(goal)).toBe('open');
  });
});

describe('timers', () => {
  it('remind, escalate and expire, each once when due', async () => {
    const timers = { remind: '4h', escalate: { after: '5h', to: ['group:leads'] }, expire: '3d' };
    const house = await governed(db, { ...lawyer, ...timers, quorum: 2 });
    await Promise.all([house.approver('legal'), house.approver('legal')]);
    const lead = await house.approver('leads');
    const goal = await house.goal();
    const hoursToNext = async () =>
      Math.round((await readGate(db, goal.gateId)).expiresInMs / hourMs);
    const { openedAt, expiresAt } = await showGate(lead, goal.gateId);
    expect(Date.parse(expiresAt) - Date.parse(openedAt)).toBe(72 * hourMs);
    expect(await hoursToNext()).toBe(4);

    await age(goal, 4 * hourMs);
    expect([await hoursToNext(), await hoursToNext()]).toEqual([1, 1]);
    await expect(goal.vote('approve', lead)).rejects.toThrow('not among');
    await age(goal, 5 * hourMs);
    await statusOf(goal);
    await goal.vote('approve', lead);
    expect(await recorded(goal, 'gate.reminded')).toHaveLength(1);
    expect(await recorded(goal, 'gate.escalated')).toMatchObject([
      { cause: 'time', to: ['group:leads'] },
    ]);

    await db.gate.update({ where: { id: goal.gateId }, data: { expiresAt: new Date() } });
    expect(await statusOf(goal)).toBe('expired');
    await expect(goal.take()).rejects.toThrow('No approval');
    const ending = await closeRun(goal.dependencies, { goalId: goal.goalId, run: 0, ending: null });
    expect([ending.outcome, goal.farSide.count]).toEqual(['expired', 0]);
  });

  it('escalate at once when nobody left can reach the quorum, and then tell the admins', async () => {
    const house = await governed(db, { ...lawyer, escalate: { after: '9d', to: ['group:leads'] } });
    const [counsel, lead] = [await house.approver('legal'), await house.approver('leads')];
    const goal = await house.goal();

    await change(counsel, { groups: [] });
    await reconsiderOpenGates(db);
    expect(await whoCanDecide(db, goal.gateId)).toEqual([lead.actor.person]);
    expect(await whoCanRescue(db, goal.gateId)).toEqual([]);
    await change(lead, { disabledAt: new Date() });
    await reconsiderOpenGates(db);
    await statusOf(goal);

    expect(await recorded(goal, 'gate.escalated')).toMatchObject([
      { cause: 'unreachable' },
      { cause: 'stranded' },
    ]);
    expect(await whoCanRescue(db, goal.gateId)).toEqual([house.admin.actor.person]);
    expect((await showGate(house.admin, goal.gateId)).warnings[0]).toContain('Too few people');
  });
});
