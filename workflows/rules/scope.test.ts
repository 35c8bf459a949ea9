import { expect, it } from 'vitest';
import { editedTests, outsideScope } from './scope';

it.each([
  [['src/**'], 'src/a/.hidden', true],
  [['src'], 'src/a.js', true],
  [['./src/'], 'src/a.js', true],
  [['src/**'], 'src/line\nbreak.js', true],
  [['src/**'], 'srcs/a.js', false],
  [['src/**'], 'lib/src/a.js', false],
  [['src/**'], 'src\\..\\a.js', false],
  [['*.md'], 'docs/a.md', false],
  [['src/*'], 'src/deep/a.js', false],
  [['docs/*.md'], 'docs/a.md/run.sh', false],
  [['src/**', '!src/generated'], 'src/generated/a.js', false],
  [['!test'], 'src/a.js', true],
  [['!test'], 'test/a.js', false],
  [null, 'anything', true],
])('the scope %j covers %j: %s', (write, path, covered) => {
  expect(outsideScope([path], write)).toEqual(covered ? [] : [path]);
});

it('flags tests, the settings of their runner, and what a command names', () => {
  const flagged = ['test/a.js', 'src/a.test.ts', 'pkg/a_test.go', 'package.json', 'ci/run.sh'];
  const plain = ['src/a.js', 'src/latest.js', 'README.md'];

  expect(editedTests([...flagged, ...plain], ['sh ./ci/run.sh --all'])).toEqual(flagged);
});
