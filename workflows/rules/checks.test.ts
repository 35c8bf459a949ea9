import { expect, it } from 'vitest';
import { diagnosticOf, programOf } from './checks';

it.each([
  ['npm test', 'npm'],
  ['python3.11 -m pytest', 'python3.11'],
  ['./test.sh', null],
  ['.venv/bin/pytest', null],
  ['CI=1 npm test', null],
  ['cd web && npm test', null],
])('%s needs %s on the PATH', (command, program) => {
  expect(programOf(command)).toBe(program);
});

it('keeps the first failure and the summary of a long run', () => {
  const passing = 'ok - fine\n'.repeat(2000);
  const diagnostic = diagnosticOf(`${passing}not ok - the one\n${passing}# fail 1`, 1000);

  expect(diagnostic).toContain('not ok - the one');
  expect(diagnostic).toMatch(/# fail 1$/);
  expect(diagnostic.length).toBeLessThan(1100);
});
