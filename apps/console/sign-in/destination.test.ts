import { expect, test } from 'vitest';
import { ownPath } from './destination';

test.each(['/', '/gates/gate_1', '/goals/goal_1/receipt?number=2#evidence'])(
  '%s is followed',
  (path) => {
    expect(ownPath(path)).toBe(path);
  },
);

test.each([
  null,
  '',
  'gates/1',
  'https://elsewhere.invalid/',
  '//elsewhere.invalid',
  '/\\elsewhere.invalid',
  '/\t/elsewhere.invalid',
  '/.//elsewhere.invalid',
  '//',
  'javascript:void 0',
  '/sign-in?next=/sign-in',
  '/api/events',
])('%j is not followed', (path) => {
  expect(ownPath(path)).toBeNull();
});
