import { watching, watchOver } from '@countersign/test/harness/watching';
import { expect, it } from 'vitest';
import { roundItem } from '../../channels/round-item';

async function over(rows, more = {}) {
  const bench = await watching();
  const write = (now) => bench.file('list.json', JSON.stringify(now));
  const source = { name: 'list', file: await write(rows), record: { object: 'row.id' } };
  await bench.apply(watchOver([source], more));
  return { ...bench, write };
}

it("a report carries the start of its record's title", async () => {
  const { round, receiver } = await over([
    { id: 'a', risk: 0.7, title: 'x'.repeat(900) },
    { id: 'b', risk: 0.6 },
  ]);
  await round();
  const items = receiver.events().flatMap(({ data }) => data.items);
  expect(Object.fromEntries(items.map(({ object, title }) => [object, title]))).toEqual({
    a: 'x'.repeat(120),
    b: null,
  });
  const notice = { type: 'watch.reported', watch: 'risks', roundId: 'r', more: 0 };
  const item = { ...items[0], object: 'a', title: 'Disk full' };
  expect(roundItem({ ...notice, items: [item] }, '').title).toBe('a: Disk full');
});

it('an object names the Round that last reported it', async () => {
  const { round, write } = await over([{ id: 'a', risk: 0.6 }]);
  const first = await round();
  expect((await round()).objects).toMatchObject([{ round: first.id }]);
  await write([{ id: 'a', risk: 0.95 }]);
  const risen = await round();
  expect(risen.objects).toMatchObject([{ round: risen.id }]);
});

it('a number given as text says how to read it, and is scored once that is done', async () => {
  const values = {
    bare: 'record.data.n',
    divided: 'record.data.n / 10',
    read: 'double(record.data.n) / 10',
  };
  const score = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, { weight: 1, value }]),
  );
  const { decisions } = await (await over([{ id: 'a', n: '9.8' }], { score })).round();
  const hint = { missing: expect.stringContaining('read it with double(…)') };
  expect(decisions).toMatchObject([{ score: 0.98, dimensions: [hint, hint, { value: 0.98 }] }]);
});
