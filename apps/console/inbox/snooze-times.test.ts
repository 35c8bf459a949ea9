import { expect, test } from 'vitest';
import { snoozeTimes } from './snooze-times';

const monday = new Date(2026, 0, 5, 14);
const at = (day, hour, minute = 0) => new Date(2026, 0, day, hour, minute).toISOString();
const offered = (deadline) => snoozeTimes(monday, deadline).map(({ until }) => until);

test('a distant deadline leaves every choice', () => {
  expect(offered(at(19, 14))).toEqual([at(5, 15), at(6, 9), at(12, 9), at(19, 13)]);
});

test('no snooze runs into the last hour before the deadline', () => {
  expect(offered(at(6, 9, 30))).toEqual([at(5, 15), at(6, 8, 30)]);
  expect(offered(at(5, 14, 45))).toEqual([]);
});
