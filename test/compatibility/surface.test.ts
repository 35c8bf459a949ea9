import { expect, test } from 'vitest';
import { releasedSurface } from './released';
import { currentSurface } from './surface';

const released = releasedSurface();

test('no released command, flag, field, choice or route is gone', () => {
  const current = new Set(currentSurface());
  expect(released.filter((line) => !current.has(line))).toEqual([]);
});

test.each([
  'command gate approve --digest',
  'file goal .done.checks[].run: string',
  'file goal .risk = high',
  'route POST /gates/{id}/votes < .verb = revise',
  'route GET /goals/{id} 200 > .spent.usd: number',
])('the record holds %s', (line) => {
  expect(released).toContain(line);
});
