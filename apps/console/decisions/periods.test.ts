import { expect, it } from 'vitest';
import { momentsOf, periodsAt } from './periods';

const daysOf = (label, now) => periodsAt(now).find((period) => period.label === label);

it('reaches back over the turn of a year, and into a short month', () => {
  const january = new Date(2027, 0, 3);
  expect(daysOf('Last month', january)).toMatchObject({ from: '2026-12-01', to: '2026-12-31' });
  expect(daysOf('Last quarter', january)).toMatchObject({ from: '2026-10-01', to: '2026-12-31' });
  expect(daysOf('Last 7 days', january)).toMatchObject({ from: '2026-12-28', to: '2027-01-03' });
  expect(daysOf('Last month', new Date(2028, 2, 31)).to).toBe('2028-02-29');
});

it('takes in the whole of the last day, and no day that is none', () => {
  expect(momentsOf({ from: '2026-11-01', to: '2026-11-30' })).toEqual({
    since: new Date(2026, 10, 1).toISOString(),
    until: new Date(2026, 11, 1).toISOString(),
  });
  expect(momentsOf({ from: 'yesterday', to: '2026-13-01' })).toEqual({});
});
