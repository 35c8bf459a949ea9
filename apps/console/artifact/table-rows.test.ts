import { expect, test } from 'vitest';
import { tableRows } from './table-rows';

test.each([
  [
    'a.csv',
    '\uFEFF名称,n\r\n"a, ""b""\nc",2\nshort',
    [['名称', 'n'], ['a, "b"\nc', '2'], ['short']],
  ],
  [
    'a.csv',
    'a;b\n1,5;2',
    [
      ['a', 'b'],
      ['1,5', '2'],
    ],
  ],
  [
    'a.tsv',
    'a\tb\n"1\t2,3',
    [
      ['a', 'b'],
      ['"1', '2,3'],
    ],
  ],
])('%s is read as a table: %j', (path, text, cells) => {
  expect(tableRows(path, undefined, text).map((row) => row.cells)).toEqual(cells);
});

test('the rows that changed are marked, each with its own number', () => {
  const rows = tableRows('a.csv', 'h\n1\n2\n3\n', 'h\n2\n4\n3\n');
  expect(rows.map(({ change, number, cells }) => `${change} ${number} ${cells}`)).toEqual([
    'null 1 h',
    'removed 2 1',
    'null 2 2',
    'added 3 4',
    'null 4 3',
  ]);
});

test('a quote that never closes is an error, and not a shorter table', () => {
  expect(() => tableRows('a.csv', undefined, 'a\n"b\nc')).toThrow(/quote/i);
});
