import { expect, it } from 'vitest';
import { insightsOf, startOfWindow } from './figures';

function adoptedByDay(timezone: string | undefined, now: string, ...closedAt: string[]) {
  const goal = { outcome: 'adopted', domain: 'a', arena: false, microUsd: 1, rework: [] };
  const goals = closedAt.map((at) => ({ ...goal, closedAtMs: Date.parse(at) }));
  const rest = { gates: [], capped: false, open: { gates: 0, oldestAtMs: null } };
  const { periods } = insightsOf({ ...rest, nowMs: Date.parse(now), days: 2, timezone, goals });
  return Object.fromEntries(periods.map(({ from, adopted }) => [from, adopted]));
}

it('counts a Goal on the day that it was in the zone', () => {
  const times = ['2026-03-01T20:00Z', '2026-03-01T14:59Z', '2026-03-01T15:00Z'];
  expect(adoptedByDay(undefined, ...times)).toEqual({ '2026-02-28': 0, '2026-03-01': 2 });
  expect(adoptedByDay('Asia/Tokyo', ...times)).toEqual({ '2026-03-01': 1, '2026-03-02': 1 });
});

it('gives a day 25 hours when the clocks go back', () => {
  const times = ['2026-10-26T12:00Z', '2026-10-24T22:00Z', '2026-10-25T22:59Z'];
  expect(adoptedByDay('Europe/Berlin', ...times)).toEqual({ '2026-10-25': 2, '2026-10-26': 0 });
});

it('starts a day that has no midnight when the clocks jump', () => {
  const start = startOfWindow(Date.parse('2023-09-03T18:00Z'), 1, 'America/Santiago');
  expect(start).toBe(Date.parse('2023-09-03T04:00Z'));
});
