import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { governed } from '@countersign/test/harness/governed';
import { beforeAll, expect, it } from 'vitest';
import { readStory } from '../ledger/chain';
import { castVote } from './cast-vote';
import { openGate, readGate } from './open-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const tries = 100;
const goalsAtOnce = 4;

/** Runs `race` at 100 gates, and answers how they closed. Each must have one Decision, its own. */
async function raceAtGates(race) {
  const house = await governed(db, { name: 'anyone', gates: ['adopt', 'budget'] });
  const voters = [await house.approver(), await house.approver()];
  const statuses: string[] = [];
  async function lane(first: number) {
    const { goalId } = await house.goal();
    for (let turn = first; turn < tries; turn += goalsAtOnce) {
      const matter = { kind: 'budget', turn, shortfall: { dimension: 'usd', needed: 1 } };
      const id = await openGate(db, { goalId, matter });
      const { digest } = await db.gate.findUniqueOrThrow({ where: { id } });
      const vote = (voter, verb) =>
        castVote(voters[voter], { id, digest, verb, comment: '' }).then(
          () => true,
          (error) => (error.code === 'conflict' ? false : Promise.reject(error)),
        );
      const expected = await race({ id, vote, turn });
      const decisions = await readStory(db, goalId, ['gate.decided']);
      const own = decisions.map(({ content }) => content).filter(({ gate }) => gate === id);
      expect(own.map(({ status, votes }) => [status, votes.length])).toEqual([
        [expected, expected === 'expired' ? 0 : 1],
      ]);
      expect((await readGate(db, id)).status).toBe(expected);
      statuses.push(expected);
    }
  }
  await Promise.all(Array.from({ length: goalsAtOnce }, (_, first) => lane(first)));
  expect(statuses).toHaveLength(tries);
  return new Set(statuses);
}

it('a vote that races its expiry gives one outcome, in 100 tries', async () => {
  const outcomes = await raceAtGates(async ({ id, vote, turn }) => {
    // The two ends are sure wins, so that both outcomes are seen on a machine of any speed.
    const leftMs = turn === tries - 1 ? 600_000 : turn % 25;
    await db.gate.update({ where: { id }, data: { expiresAt: new Date(Date.now() + leftMs) } });
    const timer = sleep(turn % 25).then(() => readGate(db, id));
    const [counted] = await Promise.all([vote(0, 'approve'), timer]);
    await readGate(db, id);
    return counted ? 'approved' : 'expired';
  });
  expect(outcomes).toEqual(new Set(['approved', 'expired']));
}, 180_000);

it('a vote that races another gives one outcome, in 100 tries', async () => {
  const outcomes = await raceAtGates(async ({ vote, turn }) => {
    const verbs = turn % 2 ? ['approve', 'reject'] : ['reject', 'approve'];
    const counted = await Promise.all(verbs.map((verb, voter) => vote(voter, verb)));
    expect(counted.filter(Boolean)).toHaveLength(1);
    return verbs[counted.indexOf(true)] === 'approve' ? 'approved' : 'rejected';
  });
  expect(outcomes).toEqual(new Set(['approved', 'rejected']));
}, 180_000);
