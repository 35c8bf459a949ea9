import fc from 'fast-check';
import { expect, it } from 'vitest';
import { seat, shortAsks } from './matching';

const panels = fc
  .array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 4 })
  .chain((quorums) =>
    fc.tuple(
      fc.constant(quorums),
      fc.array(fc.shuffledSubarray([...quorums.keys()]), { maxLength: 7 }),
    ),
  );
const seeded = { seed: 20, numRuns: 400 };

/** Tries every way to seat everyone. */
function mostSeats(free: number[], [first, ...rest]: number[][]): number {
  if (!first) return 0;
  const taking = first
    .filter((ask) => free[ask] > 0)
    .map((ask) => 1 + mostSeats(free.with(ask, free[ask] - 1), rest));
  return Math.max(mostSeats(free, rest), ...taking);
}

it('moves an earlier voter to make room for a later one', () => {
  expect(seat([1, 1], [[0, 1], [0]])).toEqual([[1], [0]]);
  expect(shortAsks([1, 1], [[0, 1]])).toEqual([0, 1]);
});

it('seats nobody twice, nor where they may not sit, nor beyond a quorum', () => {
  fc.assert(
    fc.property(panels, ([quorums, people]) => {
      const seated = seat(quorums, people);
      expect(new Set(seated.flat()).size).toBe(seated.flat().length);
      for (const [ask, holders] of seated.entries()) {
        expect(holders.length).toBeLessThanOrEqual(quorums[ask]);
        for (const person of holders) expect(people[person]).toContain(ask);
      }
    }),
    seeded,
  );
});

it('fills as many seats as any assignment could, and calls an ask short only if help would help', () => {
  fc.assert(
    fc.property(panels, ([quorums, people]) => {
      const most = mostSeats(quorums, people);
      const helped = [...quorums.keys()].filter(
        (ask) => mostSeats(quorums, [...people, [ask]]) > most,
      );
      expect(seat(quorums, people).flat()).toHaveLength(most);
      expect(shortAsks(quorums, people)).toEqual(helped);
      expect(helped.length === 0).toBe(most === quorums.reduce((sum, quorum) => sum + quorum));
    }),
    seeded,
  );
});
