import { arenaScript, everyPhase, say } from '@countersign/test/harness/arena-agents';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { openModelBench } from '@countersign/test/harness/scripted-goal';
import { until } from '@countersign/test/harness/until';
import { ProposeAnswer } from '@countersign/workflows/protocol/answers';
import { Submission } from '@countersign/workflows/protocol/goal';
import { roundIn } from '@countersign/workflows/rules/barrier';
import { eventsOf } from '@countersign/workflows/rules/story';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { freeze } from '../goals/freeze';
import { withGoal } from '../goals/lock-goal';
import { submitGoal } from '../goals/submit-goal';
import { readStory } from '../ledger/chain';
import { cancelledTurn, endTurn } from '../turns/end-turn';
import { queueTurn, takeTurn } from '../turns/take-turn';
import { verify } from '../verifier/verify';
import { closeBarrier } from './close-barrier';
import { openBarrier } from './open-barrier';

const agents = ['author-one', 'author-two', 'author-three'];
const { signal } = new AbortController();

let bench: Awaited<ReturnType<typeof openModelBench>>;
let admin: Awaited<ReturnType<typeof callerWith>>;
beforeAll(async () => {
  bench = await openModelBench();
  admin = await callerWith(bench.db, 'admin');
  const proposes = [
    `echo 42 > answer.txt; echo thinking aloud; ${say({ approach: 'Write it down.' })}`,
    `echo 43 > answer.txt; ${say({ approach: 'Guess.' })}`,
    `sleep 600; ${say({ approach: 'Too late.' })}`,
  ];
  const definitions = agents.map((name, index) => ({
    ...{ kind: 'agent', name, adapter: 'command', ...everyPhase },
    command: ['sh', '-c', arenaScript({ propose: proposes[index] })],
  }));
  await define(bench.db, ...definitions);
});
afterAll(() => bench?.close());

/** Plays the workflow's part. */
async function arena(more = {}) {
  const { db, dependencies } = bench;
  const goal = { kind: 'goal', title: 'Answer', arena: { agents, trial: true }, ...more };
  const goalId = await submitGoal(admin, Submission.parse(goal));
  await freeze(dependencies, goalId);
  const at = (kind) => ({ goalId, round: 1, kind, sitting: 1 });
  let number = 0;
  async function queue(agent, kind) {
    const input = { goalId, number: ++number, agent, duty: { kind, round: 1 }, artifact: null };
    return { input, queued: await queueTurn(db, input) };
  }
  return {
    goalId,
    queue,
    story: () => readStory(db, goalId),
    open: (kind) => openBarrier(db, at(kind)),
    close: (kind, timeUp = false) =>
      closeBarrier(dependencies, { ...at(kind), timeUp, mishaps: [] }),
    take: async (agent, kind) => takeTurn(dependencies, (await queue(agent, kind)).input, signal),
  };
}

it('publishes three Proposals once, in one order, whoever finished first', async () => {
  const orders = ['012', '021', '102', '120', '201', '210'];
  const published = [];
  for (const order of orders) {
    const { goalId, open, queue, close, story } = await arena();
    await open('propose');
    for (const index of order) {
      const { number } = (await queue(agents[index], 'propose')).input;
      const answer = { kind: 'proposal', ...ProposeAnswer.parse({ approach: `Way ${index}` }) };
      await withGoal(bench.db, goalId, async (tx) => {
        const row = await tx.turn.findFirstOrThrow({ where: { goalId, number } });
        await endTurn(tx, goalId, {
          ...cancelledTurn(row, undefined),
          status: 'completed',
          answer,
        });
      });
    }
    expect(roundIn(await story(), 1).proposals).toEqual([]);
    expect(await close('propose')).toEqual(await close('propose'));
    published.push(roundIn(await story(), 1).proposals.map(({ id, agent }) => `${id} ${agent}`));
  }
  expect(published[0]).toHaveLength(3);
  expect(published).toEqual(orders.map(() => published[0]));
});

it('refuses what comes late, and shows a challenger the work without its author', async () => {
  const [first, second, slow] = agents;
  const checks = [{ name: 'answer', run: 'grep -qx 42 answer.txt' }];
  const { goalId, open, take, queue, close, story } = await arena({ done: { checks } });
  await open('propose');
  const hanging = take(slow, 'propose');
  await Promise.all([take(first, 'propose'), take(second, 'propose')]);
  await until('all to be told', async () => eventsOf(await story(), 'capsule.sealed').length === 3);

  const { trials, absent } = await close('propose', true);

  expect(absent).toMatchObject([{ agent: slow, cause: 'late' }]);
  expect(await hanging).toMatchObject({ status: 'cancelled', work: null });
  expect((await queue(slow, 'propose')).queued).toMatchObject({ status: 'cancelled' });
  const told = eventsOf(await story(), 'capsule.sealed').map(({ link }) => link.content);
  expect(new Set(told).size).toBe(1);

  for (const artifact of trials) await verify(bench.dependencies, { goalId, artifact }, signal);
  expect((await open('challenge')).tasks.map(({ agent }) => agent).sort()).toEqual([first, second]);
  await take(second, 'challenge');

  const capsule = eventsOf(await story(), 'capsule.sealed').at(-1).content;
  expect(capsule).toMatchObject({
    role: 'challenger',
    progress: [],
    proposals: [
      {
        approach: 'Write it down.',
        trial: { diff: expect.stringContaining('+42'), checks: [{ verdict: 'passed' }] },
      },
    ],
  });
  expect(JSON.stringify(capsule)).not.toMatch(/author-|thinking aloud|Guess|Too late/);
  await close('challenge', true);
  expect(roundIn(await story(), 1).challenges).toMatchObject([
    { agent: second, proposal: capsule.proposals[0].id },
  ]);
});
