import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkSchedule, describeSchedule, dueSlots, nextSlot, type Timing } from './slots';

function slotsBetween(timing: Timing, fromMs: number, toMs: number) {
  const slots: number[] = [];
  for (let at = nextSlot(timing, fromMs); at <= toMs; at = nextSlot(timing, at)) slots.push(at);
  return slots;
}

describe('when the clocks change', () => {
  it.each([
    ['30 2 * * *', 'Europe/Berlin', '2027-03-27', 72, '27T01:30 28T01:30 29T00:30'],
    ['30 2 * * *', 'Europe/Berlin', '2027-10-30', 72, '30T00:30 31T00:30 01T01:30'],
    ['30 2 * * *', 'America/New_York', '2027-03-13', 72, '13T07:30 14T07:30 15T06:30'],
    ['30 1 * * *', 'America/New_York', '2027-11-06', 72, '06T05:30 07T05:30 08T06:30'],
    ['0 0 * * *', 'America/Santiago', '2027-09-04', 72, '04T04:00 05T04:00 06T03:00'],
    ['15 2 * * *', 'Australia/Lord_Howe', '2027-10-01', 72, '01T15:45 02T15:45 03T15:15'],
    ['30 2,3 * * *', 'Europe/Berlin', '2027-03-28', 12, '28T01:30'],
    ['30 * * * *', 'Europe/Berlin', '2027-03-28', 3, '28T00:30 28T01:30 28T02:30'],
    ['30 * * * *', 'Europe/Berlin', '2027-10-31', 3, '31T00:30 31T01:30 31T02:30'],
  ])('%s in %s from %s', (cron, timezone, from, hours, expected) => {
    const fromMs = Date.parse(from);
    const slots = slotsBetween({ cron, timezone }, fromMs, fromMs + hours * 3_600_000);
    expect(slots.map((ms) => new Date(ms).toISOString().slice(8, 16)).join(' ')).toBe(expected);
  });

  it('takes each slot once, whenever and however often it is woken', () => {
    const timings = fc.record({
      cron: fc.constantFrom('30 2 * * *', '*/20 1-3 * * *', '10 * * * *', '0 */2 * * *'),
      timezone: fc.constant('Europe/Berlin'),
    });
    const nights = fc.constantFrom(
      Date.parse('2027-03-27T22:00Z'),
      Date.parse('2027-10-30T22:00Z'),
    );
    const wakes = fc.array(fc.nat(6 * 60), { minLength: 1, maxLength: 8 });
    const property = fc.property(timings, nights, wakes, (timing, fromMs, minutes) => {
      const times = minutes.map((minute) => fromMs + minute * 60_000);
      let [through, accounted] = [fromMs, 0];
      for (const nowMs of times) {
        const due = dueSlots(timing, through, nowMs);
        if (due) [through, accounted] = [due.latestMs, accounted + 1 + (due.missed?.count ?? 0)];
      }
      const all = slotsBetween(timing, fromMs, Math.max(...times));
      expect([accounted, through]).toEqual([all.length, all.at(-1) ?? fromMs]);
    });
    fc.assert(property, { seed: 6, numRuns: 60 });
  });
});

describe('after downtime', () => {
  const [from, to] = [Date.parse('2027-01-04T00:00Z'), Date.parse('2027-01-11T09:00Z')];

  it('gives the latest slot, and the span of those before it', () => {
    expect(dueSlots({ cron: '0 6 * * mon-fri' }, from, to)).toEqual({
      latestMs: Date.parse('2027-01-11T06:00Z'),
      missed: {
        firstMs: Date.parse('2027-01-04T06:00Z'),
        lastMs: Date.parse('2027-01-08T06:00Z'),
        count: 5,
      },
    });
  });

  it('stops counting, and still finds the latest', () => {
    expect(dueSlots({ every: '1s' }, 0, to + 500)).toEqual({
      latestMs: to,
      missed: { firstMs: 1000, lastMs: to - 1000, count: 1001 },
    });
  });
});

describe('a schedule as it is applied', () => {
  it.each([
    [{ cron: '0 0 6 * * 1' }, 'five fields'],
    [{ cron: '@every 5m' }, 'five fields'],
    [{ cron: 'CRON_TZ=UTC 0 6 * * *' }, '`timezone`'],
    [{ cron: '0 6 1 * mon' }, 'either fits'],
    [{ cron: '0 6 L * *' }, 'no day of the month'],
    [{ cron: '0 6 * * 5#2' }, 'no day of the week'],
    [{ cron: '0 6 ? * *' }, 'no day of the month'],
    [{ cron: '0 24 * * *' }, 'no hour'],
    [{ cron: '1,,2 * * * *' }, 'no minute'],
    [{ cron: '0 22-2 * * *' }, '22-23,0-2'],
    [{ cron: '0 6 * * fri-mon' }, '5-7,0-1'],
    [{ cron: '5/15 * * * *' }, '5-59/15'],
    [{ cron: '*/90 * * * *' }, 'from 1 to 59'],
    [{ cron: '*/0 * * * *' }, 'from 1 to 59'],
    [{ cron: '0 6 30 feb *' }, 'never run'],
    [{ every: '1500ms' }, 'whole seconds'],
    [{ timezone: 'EST' }, 'not the name of a time zone'],
    [{ timezone: 'Europe/Berlinn' }, 'not the name of a time zone'],
  ])('refuses %o', (timing, message) => {
    expect(checkSchedule(timing)).toEqual([
      { field: Object.keys(timing), message: expect.stringContaining(message) },
    ]);
  });

  it.each([
    [{ cron: '30 2 * * *', timezone: 'Europe/Berlin' }, 'Every day at 02:30 (Europe/Berlin)'],
    [{ cron: '0  6 * * MON-FRI' }, 'Monday to Friday at 06:00 (UTC)'],
    [{ cron: '@weekly' }, 'Every Sunday at 00:00 (UTC)'],
    [{ cron: '0 6 29 2 *' }, 'Cron 0 6 29 2 * (UTC)'],
    [{ every: '15m' }, 'Every 15m'],
  ])('takes %o', (timing, words) => {
    expect([checkSchedule(timing), describeSchedule(timing)]).toEqual([[], words]);
  });
});
