import { expect, it } from 'vitest';
import { compare } from './comparison';
import { rateOf } from './samples';

function goals(arena: boolean, adopted: number, of: number, usd: number | null, domain = 'a') {
  return Array.from({ length: of }, (_, index) => ({
    closedAtMs: 0,
    outcome: index < adopted ? 'adopted' : 'failed',
    domain,
    arena,
    microUsd: usd === null ? null : usd * 1e6,
    rework: [],
  }));
}

it.each([
  ['8% better at 3 times the cost', [54, 100, 3], [50, 100, 1], 'stop'],
  ['exactly 10% better', [55, 100, 3], [50, 100, 1], 'keep'],
  ['exactly 2.5 times the cost', [50, 100, 2.5], [50, 100, 1], 'keep'],
  ['no better than a free agent', [5, 10, 1], [5, 10, 0], 'stop'],
  ['both free', [5, 10, 0], [5, 10, 0], 'keep'],
  ['better than one that never succeeds', [1, 10, 9], [0, 10, 1], 'keep'],
  ['unmetered', [5, 10, null], [5, 10, 1], 'cost_unknown'],
  ['nine arenas', [0, 9, 9], [50, 100, 1], 'too_little_data'],
])('judges arenas that are %s', (_what, arena, single, verdict) => {
  const comparison = compare([...goals(true, ...arena), ...goals(false, ...single)]);
  expect(comparison.verdict).toBe(verdict);
  expect(JSON.parse(JSON.stringify(comparison))).toEqual(comparison);
});

it('compares only with the domains that had arenas', () => {
  const all = [
    ...goals(true, 5, 10, 3),
    ...goals(false, 2, 10, 1),
    ...goals(false, 90, 90, 1, 'easy'),
  ];
  expect(compare(all)).toMatchObject({ gain: 1.5, costRatio: 3, verdict: 'keep' });
});

it("gives Wilson's interval", () => {
  expect(rateOf(8, 10)).toMatchObject({
    low: expect.closeTo(0.49, 2),
    high: expect.closeTo(0.943, 3),
  });
  expect(rateOf(0, 5)).toMatchObject({ share: 0, low: 0, high: expect.closeTo(0.4345, 3) });
});
