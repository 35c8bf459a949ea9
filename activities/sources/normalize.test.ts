import { readContent, window } from '@countersign/test/harness/sources';
import { expect, test } from 'vitest';
import { compileRule } from '../watches/judge/compile';
import { lookupRows } from './normalize';

const timed = { record: { object: 'row.id', time: 'row.at' } };
const readTimes = (times: string[], fields = {}) =>
  readContent(`id;at\n${times.map((time) => `a;${time}\n`).join('')}`, { ...timed, ...fields });

test.each([
  '2026-03-14T13:05:00Z',
  '2026-03-14t18:35:00.000+05:30',
  '2026-03-14 14:05:00+01',
  '2026-03-14 14:05',
  '2026/3/14 14:05',
  '2026年3月14日 14:05',
  '14.03.2026 14:05',
  '14.03.26, 14:05 Uhr',
  '3/14/2026 2:05 PM',
  '3/14/26 2:05:00\u202Fp.m.',
  'Sat, 14 Mar 2026 08:05:00 EST',
  'Sat Mar 14 13:05:00 UTC 2026',
  'Sat Mar 14 2026 14:05:00 GMT+0100 (Central European Standard Time)',
  'March 14th, 2026 at 2:05 pm',
  '14. März 2026 14:05',
  '14-Mar-26 14:05',
  '20260314T130500Z',
  '1773493500',
  '1773493500000',
  '46095,586805556',
])('%s is the same time in Berlin', async (text) => {
  expect(await readTimes([text])).toMatchObject({
    rejected: [],
    records: [{ time: '2026-03-14T13:05:00.000Z' }],
  });
});

test.each([
  ['2026-07-01', '2026-06-30T22:00:00.000Z'],
  ['2026-03-29 01:30', '2026-03-29T00:30:00.000Z'],
  ['2026-03-29 02:30', '2026-03-29T01:30:00.000Z'],
  ['2026-03-29 03:30', '2026-03-29T01:30:00.000Z'],
  ['2026-10-25 02:30', '2026-10-25T00:30:00.000Z'],
  ['2026-10-25 03:30', '2026-10-25T02:30:00.000Z'],
])('daylight saving: %s is %s', async (text, time) => {
  expect((await readTimes([text])).records).toMatchObject([{ time }]);
});

test.each([
  '2026-02-30',
  '31/31/2026',
  '2026-03-14 25:00',
  '14:05',
  'March 2026',
  '2026-03-14 14:05 IST',
  '7',
  'soon',
])('%s is not guessed at', async (text) => {
  expect((await readTimes([text])).rejected).toMatchObject([{ line: 2, code: 'bad_time' }]);
});

test('day and month are told apart by `dates` or by another row, and otherwise not at all', async () => {
  const first = async (times, fields = {}) =>
    (await readTimes(times, fields)).records[0].time.slice(0, 10);
  const noon = '04/03/2026 12:00';
  expect((await readTimes([noon])).rejected).toMatchObject([
    { code: 'ambiguous_date', text: expect.stringContaining('`dates: day-first`') },
  ]);
  expect(await first([noon], { dates: 'day-first' })).toBe('2026-03-04');
  expect(await first([noon], { dates: 'month-first' })).toBe('2026-04-03');
  expect(await first([noon, '14/03/2026'])).toBe('2026-03-04');
  expect((await readTimes([noon, '14/03/2026', '03/14/2026'])).rejected).toMatchObject([
    { line: 2 },
  ]);
  expect((await readTimes(['03/14/2026'], { dates: 'day-first' })).rejected[0].text).toContain(
    '`dates`',
  );
});

test('a column of dates has one spelling, and is in doubt only if a rule reads it', async () => {
  const content = 'id,due,seen,other\na,14.03.2026,2026-03-14 14:05,04/03/2026\n';
  expect((await readContent(content)).records[0].data).toEqual({
    id: 'a',
    due: '2026-03-14',
    seen: '2026-03-14T13:05:00Z',
    other: '04/03/2026',
  });
  const { rejected } = await readContent(content, {}, { where: 'record.data.Other > "2026"' });
  expect(rejected).toMatchObject([{ code: 'ambiguous_date' }]);
});

test('rules may spell a column in any case, and do arithmetic on its whole numbers', async () => {
  const where =
    'record.data.CVSS / 10 == 0.7 && record.data.cvss - 4 == 3 && record.data["Open Ports"] in [2, 3] && lookups.s.exists(i, i.Id == 12)';
  const { watch, collected, records } = await readContent(
    'ID,Cvss,open  ports \n12,7,2\n',
    { record: { object: 'row.iD' } },
    { where },
  );
  expect(records).toMatchObject([{ object: '12', type: 's', time: window.to, confidence: 1 }]);
  expect(
    compileRule(where).evaluate({
      record: records[0],
      lookups: { s: lookupRows(collected, watch) },
    }),
  ).toBe(true);
});

test('a row that breaks the contract is rejected with the reason', async () => {
  const good = { id: 'a', at: '2026-03-14', sure: 0.5, kind: 'k' };
  const faults = [
    { id: ' ' },
    { id: null },
    { id: 'x'.repeat(501) },
    { id: [1] },
    { at: undefined },
    { sure: 2 },
    { kind: '' },
    {},
  ];
  const record = { object: 'row.id', time: 'row.at', confidence: 'row.sure', type: 'row.kind' };
  const { records, rejected } = await readContent(
    JSON.stringify(faults.map((fault) => ({ ...good, ...fault }))),
    { record },
  );
  expect(rejected.map(({ code }) => code)).toEqual([
    'no_object',
    'no_object',
    'bad_object',
    'bad_object',
    'no_time',
    'bad_confidence',
    'no_type',
  ]);
  expect(records).toMatchObject([{ line: 8, type: 'k', confidence: 0.5 }]);
});
