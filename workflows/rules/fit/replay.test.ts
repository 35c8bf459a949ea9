import { randomFrom } from '@countersign/test/bench/fit/random';
import { rowOf } from '@countersign/test/bench/fit/replay';
import { expect, it } from 'vitest';

const dollar = 1_000_000;
const agents = { cheap: [0.7, 0.1], strong: [0.85, 3], poor: [0.2, 2] };
const random = randomFrom('tasks');
const tasks = Array.from({ length: 200 }, () => {
  const outcomes = Object.entries(agents).map(([name, [skill, usd]]) => [
    name,
    { solved: random() < skill, microUsd: usd * dollar },
  ]);
  return { domain: 'code', outcomeOf: (agent) => Object.fromEntries(outcomes)[agent] };
});
const replay = { tasks, rosters: [Object.keys(agents)], worthMicroUsd: 14 * dollar, seed: '1' };

it('beats the best single agent on success and on cost, from a cold start', () => {
  const [fit, missing, best] = [
    rowOf(replay, 'fit', 0),
    rowOf(replay, 'fit', 0.2),
    rowOf(replay, 'best-single', 0),
  ];
  expect(fit.solved).toBeGreaterThan(best.solved);
  expect(fit.usdPerSolved).toBeLessThan(best.usdPerSolved);
  expect(missing.solved).toBeLessThan(fit.solved);
});

it('divides all that the rosters spent by all that they really solved', () => {
  const solved = (agent) => tasks.filter(({ outcomeOf }) => outcomeOf(agent).solved).length;
  const both = solved('cheap') + solved('poor');
  const row = rowOf({ ...replay, rosters: [['cheap'], ['poor']] }, 'fit', 1);
  expect(row.solved).toBeCloseTo(both / 400, 3);
  expect(row.usdPerSolved).toBeCloseTo((200 * 2.1) / both, 3);
});
