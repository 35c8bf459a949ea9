import { pushedWatch, type TriggerBench, triggerBench } from '@countersign/test/harness/triggers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findSchedule } from './declared-schedules';
import { takeSlot } from './take-slot';

let bench: TriggerBench;
beforeAll(async () => {
  bench = await triggerBench();
});
afterAll(() => bench.drop());

const nightly = { cron: '30 2 * * *', timezone: 'Europe/Berlin' };

/** A schedule whose slots have been taken through that time. It answers how to wake it. */
async function schedule(id: string, definition: object, through: string) {
  await bench.apply(definition);
  const { digest: timing } = await findSchedule(bench.db, id);
  await bench.db.schedule.create({ data: { id, timing, through: new Date(through) } });
  return (at: string) => takeSlot(bench.db, id, Date.parse(at));
}

const playbook = (name: string, through: string) =>
  schedule(
    `default/playbook/${name}/0`,
    { kind: 'playbook', name, triggers: [nightly], goal: { title: 'Look' } },
    through,
  );
const slotsOf = async (name: string) =>
  (await bench.runsOf(name)).map(
    ({ status, order }) => `${status} ${order.cause.slot.slice(5, 16)}`,
  );

it('starts one Goal on the night that has 02:30 twice, though woken at both', async () => {
  const wake = await playbook('autumn', '2027-10-30T00:30Z');
  await Promise.all([wake('2027-10-31T00:30Z'), wake('2027-10-31T00:30Z')]);
  await wake('2027-10-31T01:30Z');
  await wake('2027-11-01T01:30Z');
  expect(await slotsOf('autumn')).toEqual(['started 10-31T00:30', 'started 11-01T01:30']);
});

it('starts one Goal on the night that has no 02:30, at 03:30', async () => {
  const wake = await playbook('spring', '2027-03-27T01:30Z');
  await wake('2027-03-28T01:00Z');
  expect(await slotsOf('spring')).toEqual([]);
  await Promise.all([wake('2027-03-28T01:30:05Z'), wake('2027-03-28T01:30:05Z')]);
  await wake('2027-03-29T00:30Z');
  expect(await slotsOf('spring')).toEqual(['started 03-28T01:30', 'started 03-29T00:30']);
});

it("starts the latest of a week's slots once, even after a crash, and records the rest", async () => {
  const through = '2027-01-04T01:30Z';
  const wake = await playbook('week', through);
  await wake('2027-01-11T09:00Z');
  await bench.db.schedule.update({
    where: { id: 'default/playbook/week/0' },
    data: { through: new Date(through) },
  });
  await wake('2027-01-11T09:01Z');
  expect(await slotsOf('week')).toEqual(['skipped 01-10T01:30', 'started 01-11T01:30']);
  expect((await bench.runsOf('week'))[0].reason).toContain(
    '6 slots, from 2027-01-05T01:30:00Z to 2027-01-10T01:30:00Z',
  );
});

it("asks a Watch for one Round, and puts what it missed on the Watch's chain", async () => {
  const wake = await schedule(
    'default/watch/rooms',
    { ...pushedWatch, every: '15m' },
    '2027-01-04T00:00Z',
  );
  await wake('2027-01-11T00:05Z');
  const rounds = await bench.db.round.findMany();
  expect(rounds).toMatchObject([{ trigger: 'schedule', key: 'slot/2027-01-11T00:00:00.000Z' }]);
  const chain = rounds[0].watchId;
  expect(await bench.db.ledgerEntry.findMany({ where: { chain } })).toMatchObject([
    { type: 'round.skipped' },
  ]);
});

it('starts nothing by a timing that has since been changed', async () => {
  const wake = await playbook('changed', '2027-01-04T01:30Z');
  await bench.apply({
    kind: 'playbook',
    name: 'changed',
    triggers: [{ cron: '@hourly' }],
    goal: { title: 'Look' },
  });
  await wake('2027-01-05T01:30Z');
  expect(await slotsOf('changed')).toEqual([]);
});
