import { Name } from '@countersign/workflows/protocol/primitives';
import { expect, test } from 'vitest';
import { freeName } from './free-name';

test.each([
  ['Fix the failing test!', 'fix-the-failing-test'],
  ['  Größe prüfen ', 'gro-e-prufen'],
  ['更新依赖', 'playbook'],
  [`${'a'.repeat(39)} and more`, 'a'.repeat(39)],
])('%s is named %s', (title, name) => {
  expect(Name.parse(freeName(title, []))).toBe(name);
});

test('a name that is taken is not offered', () => {
  expect(freeName('Report', ['report', 'report-2'])).toBe('report-3');
});
