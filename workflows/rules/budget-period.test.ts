import { expect, test } from 'vitest';
import { periodAround } from './budget-period';

test.each([
  ['UTC', 'day', '2027-01-01T00:00Z', '2027-01-01T00:00Z', '2027-01-02T00:00Z'],
  ['UTC', 'month', '2028-02-29T23:59:59.999Z', '2028-02-01T00:00Z', '2028-03-01T00:00Z'],
  ['Asia/Kathmandu', 'day', '2027-01-01T18:14Z', '2026-12-31T18:15Z', '2027-01-01T18:15Z'],
  // Days of 23 and 25 hours, a day with no midnight, and a month in which the clocks go back.
  ['Europe/Berlin', 'day', '2024-03-31T12:00Z', '2024-03-30T23:00Z', '2024-03-31T22:00Z'],
  ['America/New_York', 'day', '2024-11-04T04:30Z', '2024-11-03T04:00Z', '2024-11-04T05:00Z'],
  ['America/Santiago', 'day', '2024-09-08T12:00Z', '2024-09-08T04:00Z', '2024-09-09T03:00Z'],
  ['Europe/Berlin', 'month', '2024-09-30T22:00Z', '2024-09-30T22:00Z', '2024-10-31T23:00Z'],
])('in %s, the %s around %s', (zone, kind, at, start, end) => {
  expect(periodAround(new Date(at), kind, zone)).toEqual({
    start: new Date(start),
    end: new Date(end),
  });
});
