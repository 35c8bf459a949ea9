import { readContent } from '@countersign/test/harness/sources';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';

const dataOf = async (content, fields = {}) =>
  (await readContent(content, fields)).collected.rows.map(({ data }) => data);

const clean = 'id,cvss,exploited,note\n001,9.8,true,"Café, crème"\n002,4.5,false,\n';
const german = 'id;cvss;exploited;note\n001;9,8;WAHR;Café, crème\n002;4,5;FALSCH;\n';
const rows = [
  { id: '001', cvss: 9.8, exploited: true, note: 'Café, crème' },
  { id: '002', cvss: 4.5, exploited: false },
];
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('the same rows, saved in other ways', () => {
  test.each(
    Object.entries({
      clean,
      'semicolons and decimal commas': german,
      tabs: german.replaceAll(';', '\t'),
      'a byte order mark': `\uFEFF${clean}`,
      CRLF: clean.replaceAll('\n', '\r\n'),
      'UTF-16': utf16(`\uFEFF${german}`),
      'big-endian UTF-16 with no mark': utf16(clean).swap16(),
      'Windows-1252': iconv.encode(german, 'windows-1252'),
      'a title': `Advisories, March\n\n${clean}`,
      'a title in quotes and brackets': `[Export] "March"\n"Open" ones\n${clean}`,
      'a padded title and details': `Advisories;;;\nExported;04.03.2026;;\n;;;\n${german}`,
      "Excel's sep line": `sep=;\n${german}`,
      'empty rows': `${clean.replace('\n002', '\n\n,,,\n  \n002')},,,\n`,
      'other letter case': clean
        .replace('id,cvss,exploited', ' ID , CVSS,Exploited')
        .replace('true', 'TRUE'),
      'n/a and spaces': clean.replace('001,9.8,true,', '001, 9.8, true, '),
      'a repeated header': clean.replace('\n002', '\nid,cvss,exploited,note\n002'),
      JSON: JSON.stringify(rows),
      'JSON Lines': rows.map((row) => JSON.stringify(row)).join('\r\n'),
      'as jq prints them': rows.map((row) => JSON.stringify(row, null, 2)).join('\n'),
    }),
  )('%s', async (_name, content) => {
    for (const fields of [{}, { record: undefined, lookup: true }]) {
      const { collected } = await readContent(content, fields);
      expect(collected).toMatchObject({ shortcoming: null, unreadable: [] });
      expect(collected.rows.map(({ data }) => data)).toEqual(rows);
    }
  });
});

test.each([
  ['gb18030', '冷库'],
  ['gb18030', '高'],
  ['gb18030', '北京仓库温度过高'],
  ['gb18030', 'A区冷库'],
  ['windows-1252', 'Größe'],
  ['windows-1252', '5 € – “Müller”'],
  ['windows-1252', '4 °C'],
  ['windows-1252', 'Informações'],
  ['shift_jis', 'これは倉庫の温度についてのお知らせです'],
])('%s is recognized in a small file: %s', async (encoding, note) => {
  expect(await dataOf(iconv.encode(`id,note\na,${note}\n`, encoding))).toEqual([{ id: 'a', note }]);
});

test('`encoding` settles what the bytes cannot', async () => {
  const bytes = iconv.encode('id\nŁódź\n', 'windows-1250');
  expect(await dataOf(bytes, { encoding: 'windows-1250' })).toEqual([{ id: 'Łódź' }]);
});

test.each([
  [
    ['007', '100'],
    ['007', '100'],
  ],
  [
    ['12345678901234567890', '1'],
    ['12345678901234567890', '1'],
  ],
  [
    ['192.168.100.200', '192.168.100.201'],
    ['192.168.100.200', '192.168.100.201'],
  ],
  [
    ['1.234,5', '2.000', '-3'],
    [1234.5, 2000, -3],
  ],
  [
    ['1,234.5', '2,000'],
    [1234.5, 2000],
  ],
  [['1,234'], [1.234]],
  [
    ['1', 'n/a', '2', 'many'],
    [1, undefined, 2, 'many'],
  ],
  [
    ['1', 'a', 'b'],
    ['1', 'a', 'b'],
  ],
])('the column %j holds %j', async (cells, values) => {
  const data = await dataOf(`id;x\n${cells.map((cell) => `a;${cell}\n`).join('')}`);
  expect(data.map(({ x }) => x)).toEqual(values);
});

test('ids and versions that a number would change stay text', async () => {
  expect(await dataOf('id,version\n1.10,2.10\n1.1,2.1\n')).toEqual([
    { id: '1.10', version: '2.10' },
    { id: '1.1', version: '2.1' },
  ]);
  expect(await dataOf('{"id": 12345678901234567891, "a": "x: 12345678901234567891"}')).toEqual([
    { id: '12345678901234567891', a: 'x: 12345678901234567891' },
  ]);
});

test('a number that could be either is rejected until `decimal` says which', async () => {
  const { rejected } = await readContent('id;x\na;1.234\n');
  expect(rejected).toMatchObject([
    { line: 2, code: 'ambiguous_number', text: expect.stringContaining('`decimal: comma`') },
  ]);
  expect(await dataOf('id;x\na;1.234\n', { decimal: 'comma' })).toEqual([{ id: 'a', x: 1234 }]);
});

test('a row that does not fit is rejected with its line in the file', async () => {
  const { records, rejected } = await readContent(
    'Title\n\nid,a,b\nx,"two\nlines",1\n\ny,1\nz,1,2,3\nw,,\nTotal,,1\n',
  );
  expect(records.map(({ object, line }) => [object, line])).toEqual([
    ['x', 4],
    ['w', 9],
  ]);
  expect(rejected.map(({ code, line }) => [code, line])).toEqual([
    ['wrong_width', 7],
    ['wrong_width', 8],
    ['total_row', 10],
  ]);
});

test('a bad line among JSON Lines is rejected, and the others stand', async () => {
  const { records, rejected } = await readContent('{"id":1}\n\nnope\n[2]\n{"id":3}\n');
  expect(records.map(({ line }) => line)).toEqual([1, 5]);
  expect(rejected).toMatchObject([
    { line: 3, code: 'bad_json' },
    { line: 4, code: 'not_an_object' },
  ]);
});

test('more JSON Lines than the limit are refused by its name', async () => {
  const { shortcoming } = await readContent('{}\n'.repeat(1_000_001));
  expect(shortcoming).toEqual({ code: 'too_large', text: expect.stringContaining('1,000,000') });
});

test('a table of one column may have a title, and commas in its cells', async () => {
  expect(await dataOf('Our rooms\n\nid\na, b\nc, d\n')).toEqual([{ id: 'a, b' }, { id: 'c, d' }]);
});

test.each([
  ['', 'cut_short', 'It is empty'],
  ['id,a,b\nx,1,2\ny,1', 'cut_short', 'line 3'],
  ['id,a\nx,1\ny,"hal', 'cut_short', 'line 3'],
  ['{"id":1}\n{"id', 'cut_short', 'line 2'],
  ['[\n{"id":1},\n]', 'unreadable', 'line 3'],
  ['// note\n[{"id":1}]', 'unreadable', 'comments'],
  ['<!DOCTYPE html><p>Sign in', 'unreadable', 'HTML'],
  ['PK\x03\x04', 'unreadable', 'Save the sheet as CSV'],
  ['Service unavailable\n', 'unreadable', 'no column "id"'],
  ['{"count":1,"items":[{"id":1}]}', 'unreadable', 'under "items"'],
  ['id,ID\n1,2\n', 'unreadable', 'two columns'],
])('%j is %s', async (content, code, words) => {
  expect((await readContent(content)).shortcoming).toEqual({
    code,
    text: expect.stringContaining(words),
  });
});

const asFeed = { file: undefined, record: undefined, feed: 'https://example.com/feed' };
const rss = `<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>t</title>
<item><guid>007</guid><title>Café &amp; co</title><link>https://example.com/7</link><description><![CDATA[Bad]]></description>
<pubDate>Wed, 04 Mar 2026 15:05:00 +0100</pubDate><category>high</category></item>
<item><link>https://example.com/8</link></item></channel></rss>`;
const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>t</title>
<entry><id>007</id><title>Café &amp; co</title><link rel="edit" href="x"/><link href="https://example.com/7"/><summary>Bad</summary>
<updated>2026-03-04T14:05:00Z</updated><category term="high"/></entry>
<entry><link href="https://example.com/8"/></entry></feed>`;

test('RSS and Atom give the same records, with no `record`', async () => {
  const { records } = await readContent(Buffer.from(rss, 'latin1'), asFeed);
  expect(records).toMatchObject([
    {
      object: '007',
      time: '2026-03-04T14:05:00.000Z',
      data: {
        title: 'Café & co',
        link: 'https://example.com/7',
        summary: 'Bad',
        categories: ['high'],
      },
    },
    {
      object: 'https://example.com/8',
      time: '2026-04-01T00:00:00.000Z',
      data: { title: '', categories: [] },
    },
  ]);
  expect((await readContent(atom, asFeed)).records).toEqual(records);
});

test.each([
  ['RSS', rss, asFeed, 70],
  ['Atom', atom, asFeed, 6],
  ['JSON', JSON.stringify(rows, null, 1), {}, 1],
])('%s is cut short wherever it breaks off', async (_name, text, fields, from) => {
  for (let length = from; length < text.length; length++) {
    const { shortcoming } = await readContent(text.slice(0, length), fields);
    expect([length, shortcoming?.code]).toEqual([length, 'cut_short']);
  }
});

test('every line below the header is a record or a rejection, whatever it holds', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'01.,;- aé\t'), maxLength: 5 });
  const line = fc.array(cell, { maxLength: 4 }).map((cells) => ['x', ...cells].join(','));
  const property = fc.asyncProperty(fc.array(line, { maxLength: 8 }), async (lines) => {
    const { records, rejected } = await readContent(['id,a,b', ...lines, ''].join('\n'));
    const seen = [...records, ...rejected].map((each) => each.line).sort((a, b) => a - b);
    expect(seen).toEqual(lines.map((_, at) => at + 2));
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});
