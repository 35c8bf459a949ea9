import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { beforeAll, describe, expect, it } from 'vitest';
import { closeRun } from '../goals/close-run';
import { cancelGoal } from '../goals/stop-goal';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const close = ({ dependencies, goalId }) =>
  closeRun(dependencies, { goalId, run: 0, ending: null });

describe('no effect without a stored approval', () => {
  it('of an open gate, a rejected one, or one that only its row calls approved', async () => {
    const [open, rejected, forged] = [
      await goalAtGate(db),
      await goalAtGate(db),
      await goalAtGate(db),
    ];
    await rejected.vote('reject');
    await db.gate.update({ where: { id: forged.gateId }, data: { status: 'approved' } });

    for (const goal of [open, rejected, forged]) {
      await expect(goal.take()).rejects.toThrow('No approval');
      expect(goal.farSide.count).toBe(0);
    }
  });

  it("for that very Goal: another's approval does not serve", async () => {
    const [mine, other] = [await goalAtGate(db), await goalAtGate(db)];
    await other.vote('approve');

    await expect(mine.take(other.gateId)).rejects.toThrow('No approval');
  });

  it('whose content is what was signed for', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    const { content: digest } = await db.gate.findUniqueOrThrow({ where: { id: goal.gateId } });
    const { bytes } = await db.blob.findUniqueOrThrow({ where: { digest } });
    const altered = Buffer.from(
      Buffer.from(bytes).toString().replace('"input":{}', '"input":{"by":9}'),
    );
    await db.blob.update({ where: { digest }, data: { bytes: altered } });

    await expect(goal.take()).rejects.toThrow('was altered');
    expect(goal.farSide.count).toBe(0);
  });

  it('by someone who still has the right to give it', async () => {
    const goal = await goalAtGate(db);
    const approver = await callerWith(db, 'approver');
    await goal.vote('approve', approver);
    await db.user.update({
      where: { id: approver.actor.person.id },
      data: { disabledAt: new Date() },
    });

    await goal.take();
    expect(await close(goal)).toEqual({
      outcome: 'failed',
      reason: expect.stringContaining('lost the right'),
    });
    expect(goal.farSide.count).toBe(0);
  });

  it('and no gate at all for a tree that failed verification', async () => {
    await expect(goalAtGate(db, { passed: false })).rejects.toThrow('not passed verification');
  });
});

describe('no effect twice, and none surer than it is', () => {
  it('after a crash between acting and recording, it is read back', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    goal.farSide.crashAfterActing = true;

    await expect(goal.take()).rejects.toThrow('died');
    expect([await goal.take(), await goal.take()]).toEqual([true, true]);
    expect(goal.farSide.count).toBe(1);
    expect((await close(goal)).outcome).toBe('adopted');
  });

  it('one that may be sent only once, and cannot be found, is unknown', async () => {
    const goal = await goalAtGate(db, { retry: 'never' });
    await goal.vote('approve');
    Object.assign(goal.farSide, { crashAfterActing: true, visible: false });

    await expect(goal.take()).rejects.toThrow('died');
    expect(await goal.take()).toBe(false);
    expect(goal.farSide.count).toBe(1);
    expect(await close(goal)).toMatchObject({
      outcome: 'partial',
      reason: expect.stringContaining('unknown'),
    });
  });

  it('one that was claimed and never recorded is unknown in the Receipt, even after a cancel', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    goal.farSide.crashAfterActing = true;
    await expect(goal.take()).rejects.toThrow('died');
    await cancelGoal(goal.admin, goal.goalId);

    expect(await close(goal)).toMatchObject({
      outcome: 'partial',
      reason: expect.stringContaining('unknown'),
    });
  });

  it('a cancel that races the effect wins wholly or loses wholly', async () => {
    for (let round = 0; round < 10; round += 1) {
      const goal = await goalAtGate(db);
      await goal.vote('approve');
      const racers = [() => goal.take(), () => cancelGoal(goal.admin, goal.goalId)];
      await Promise.allSettled((round % 2 ? racers : racers.reverse()).map((start) => start()));

      const { outcome } = await close(goal);
      expect([outcome, goal.farSide.count]).toBeOneOf([
        ['adopted', 1],
        ['cancelled', 0],
      ]);
    }
  });

  it('one that was claimed and is then cancelled is not sent again', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    Object.assign(goal.farSide, { crashAfterActing: true, visible: false });
    await expect(goal.take()).rejects.toThrow('died');
    await cancelGoal(goal.admin, goal.goalId);

    expect(await goal.take()).toBe(false);
    expect(goal.farSide.count).toBe(1);
  });

  it('one that is refused after an interruption is unknown, since it may have landed first', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    Object.assign(goal.farSide, { crashAfterActing: true, visible: false });
    await expect(goal.take()).rejects.toThrow('died');
    goal.counter.act = async () => {
      throw new CountersignError('conflict', 'The counter has moved.');
    };

    await goal.take();
    expect((await close(goal)).reason).toContain('unknown outcome');
  });

  it('a cancel that comes first stops it', async () => {
    const goal = await goalAtGate(db);
    await goal.vote('approve');
    await cancelGoal(goal.admin, goal.goalId);

    await expect(goal.take()).rejects.toThrow('has stopped');
    expect(goal.farSide.count).toBe(0);
  });
});
