import { watchOver } from '@countersign/test/harness/sources';
import { expect, test } from 'vitest';
import { checkSource } from './check-source';

const record = { object: 'row.id' };
const url = 'https://example.com/';
const template = (code: string) => `\${{ ${code} }}`;

test.each([
  [{ file: 'a.csv' }, 'record', 'record: { object: row.id }'],
  [{ file: 'a.csv', record: { object: 'id' } }, 'record.object', 'row.FIELD'],
  [{ file: 'a.csv', record, lookup: true }, 'record', 'gives no records'],
  [{ file: url, record }, 'file', 'This is an address'],
  [{ feed: url, network: ['example.com'] }, 'network', 'Only a `command`'],
  [{ feed: url, encoding: 'ansi-x' }, 'encoding', 'no such encoding'],
  [{ feed: url, timeout: '1h' }, 'timeout', 'at most 10m'],
  [{ feed: `${url}?a=${template('window.form')}` }, 'feed', 'window.from, window.to'],
  [{ http: { url, next: 'next' }, record }, 'http.next', 'body.FIELD'],
  [{ http: { url, headers: { 'A b': 'c' } }, record }, 'http.headers.A b', 'letters'],
  [{ command: `scan ${template('window.from')}`, record }, 'command', '$WINDOW_FROM'],
])('%j', (fields, field, words) => {
  expect(checkSource(watchOver(fields).source)).toEqual([
    { field: field.split('.'), message: expect.stringContaining(words) },
  ]);
});

test('a feed needs nothing but its address, which may use the window', () => {
  expect(
    checkSource(watchOver({ feed: `${url}?since=${template('window.from')}` }).source),
  ).toEqual([]);
});
