import { expect, test } from 'vitest';
import { judgeCitation } from './citations';

const read = (cite, input, output) => ({ cite, input, text: JSON.stringify(output) });
const before = read(
  'read:aaa',
  { path: 'my notes.txt' },
  { text: 'Ada said "ship it".\nOn Friday.' },
);
const after = read('read:bbb', { path: 'my notes.txt' }, { text: 'Cancelled.' });
const page = read('read:ccc', { url: 'https://example.test/a', query: 'price' }, { price: 12 });
const reads = [before, after, page];

test.each([
  ['read:aaa', before, false],
  [' https://example.test/a\n', page, false],
  ['my notes.txt', after, false],
  ['my notes.txt "said "ship it".\nOn Friday"', before, true],
  ['read:ccc ""price":12"', page, true],
])('%j matches a read', (citation, read, quoted) => {
  expect(judgeCitation(citation, reads)).toEqual({ kind: 'matched', read, quoted });
});

test.each([
  ['', 'unread'],
  ['read:aa', 'unread'],
  ['notes.txt', 'unread'],
  ['price', 'unread'],
  ['https://example.test/a/b', 'unread'],
  ['read:aaa proves that Ada approved', 'unread'],
  ['read:aaa "ship it" and Bo agreed', 'unread'],
  ['read:bbb "ship it"', 'misquoted'],
  ['my notes.txt "Ship it"', 'misquoted'],
])('%j is %s', (citation, kind) => {
  expect(judgeCitation(citation, reads)).toEqual({ kind });
});
