import { expect, test } from 'vitest';
import { parseLineFlag } from './line-flag';

test('--line gives a path, a side, a line and words that may hold colons', () => {
  expect(parseLineFlag('a:b.js:12: at 10:30: why')).toEqual({
    path: 'a:b.js',
    side: 'after',
    line: 12,
    text: 'at 10:30: why',
  });
  expect(parseLineFlag('a.js:-3:Keep it')).toMatchObject({ side: 'before', line: 3 });
});

test.each(['a.js', 'a.js:12', 'a.js:12: ', 'a.js:0:x', ':1:x'])('--line refuses %j', (value) => {
  expect(() => parseLineFlag(value)).toThrow('PATH:LINE:TEXT');
});
