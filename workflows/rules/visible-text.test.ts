import { expect, it } from 'vitest';
import { visibleLine, visibleText } from './visible-text';

it('spells out what could drive a terminal or reorder a line, and leaves real text alone', () => {
  expect(visibleText('a\u001b[2Jb\r\u202Ec\u200B\u009B')).toBe(
    'a<U+001B>[2Jb<U+000D><U+202E>c<U+200B><U+009B>',
  );
  expect(visibleText('中文\tعربى\n🙂')).toBe('中文\tعربى\n🙂');
});

it('makes one bounded line', () => {
  expect(visibleLine('a\n b')).toBe('a b');
  expect(visibleLine('🙂'.repeat(100), 10)).toSatisfy(
    (line) => line.length <= 10 && line.isWellFormed(),
  );
});
