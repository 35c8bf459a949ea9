import { expect, it } from 'vitest';
import { Duration, durationMs } from './duration';

it.each([
  ['500ms', 500],
  ['1h30m', 5_400_000],
  ['1h 30m', 5_400_000],
  ['1.5d', 129_600_000],
])('reads %s', (text, ms) => {
  expect(durationMs(Duration.parse(text))).toBe(ms);
});

it.each(['', '30', 30, '0s', '-1m', '3 months', '1,5h', '99999d'])('refuses %j', (text) => {
  expect(Duration.safeParse(text).error?.message).toContain('such as 90s');
});
