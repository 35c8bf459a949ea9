import { failing, hour, onDuty, risks, watchWith } from '@countersign/test/harness/judging';
import { handoffOf } from '@countersign/workflows/rules/watch/handoff';
import { windowOf } from '@countersign/workflows/rules/watch/windows';
import { describe, expect, test } from 'vitest';

const items = { name: 'items', file: '/items.json', record: { object: 'row.id' } };
const timed = { ...items, record: { object: 'row.id', time: 'row.at' } };
const row = (id: string, hours: number, risk = 0.1) => ({ id, at: hour(hours), risk });
const from = (...sources) => onDuty(watchWith({ sources }));

describe('coverage', () => {
  test('a whole answer with nothing in it is clear', () => {
    expect(from(items).round(hour(9), [])).toMatchObject({
      coverage: 'verified',
      conclusion: 'clear',
      reason: null,
      acts: [],
    });
  });

  test.each([
    ['down', items, failing('down')],
    ['timeout', items, failing('timeout')],
    ['missing_page', items, failing('missing_page', risks({ a: 0.1 }))],
    ['cut_short', items, failing('cut_short', risks({ a: 0.1 }))],
    ['short', { ...items, minRecords: 2 }, risks({ a: 0.1 })],
    ['stale', { ...timed, maxAge: '2h' }, [row('a', 6)]],
    ['stale', { ...items, maxAge: '2h' }, { rows: [], modifiedAt: hour(6) }],
    ['stale', { ...items, maxAge: '2h' }, []],
    ['rejected', items, [{ risk: 1 }]],
    ['down', items, undefined],
  ])('a source that is %s is named, and nothing is clear', (code, source, answer) => {
    const round = from(source, { ...items, name: 'well' }).round(hour(9), {
      items: answer,
      well: [],
    });
    expect(round).toMatchObject({
      coverage: 'unverified',
      conclusion: 'unknown',
      missing: ['items'],
    });
    expect(round.reason).toContain('"items"');
    expect(round.sources).toMatchObject([
      { shortcoming: { code }, watermark: null },
      { status: 'verified', watermark: { through: hour(9) } },
    ]);
  });

  test('what did arrive is still reported', () => {
    const round = from(items).round(hour(9), { items: failing('missing_page', risks({ a: 0.6 })) });
    expect([round.coverage, round.conclusion, round.told]).toEqual([
      'unverified',
      'findings',
      ['report a'],
    ]);
  });

  test('coverage does not depend on an optional source, whose objects stay open', () => {
    const duty = from(items, { ...items, name: 'extra', optional: true });
    duty.round(hour(8), { items: [], extra: risks({ a: 0.6 }) });
    const round = duty.round(hour(9), { items: [], extra: failing() });
    expect([round.coverage, round.sources[1].status]).toEqual(['verified', 'unverified']);
    expect(duty.objects.get('a').status).toBe('open');
  });

  test('a rejected row is counted and shown with its line', () => {
    const round = from(items).round(hour(9), [{ id: 'a', risk: 0 }, { risk: 1 }]);
    expect(round.rejections).toMatchObject([{ source: 'items', line: 2, code: 'no_object' }]);
    expect(round.gaps).toMatchObject([{ kind: 'rejected', about: 'items/no_object', count: 1 }]);
  });

  test('lasting trouble is told once, and so is its end', () => {
    const { round } = from(items);
    const told = [1, 2, 3, 4].map((at) => round(hour(at), { items: failing() }).told);
    expect(told).toEqual([[], [], ['alarm'], []]);
    expect(round(hour(5), []).acts).toMatchObject([
      { text: expect.stringContaining('verified again') },
    ]);
    expect(round(hour(6), []).acts).toEqual([]);
  });

  test('an alarm that is not confirmed goes again under its key', () => {
    const { round } = onDuty(watchWith({ alarmAfter: 1 }));
    const first = round(hour(1), { items: failing() }, () => false);
    expect(first.told).toEqual(['alarm']);
    expect(round(hour(2), { items: failing() }).acts).toEqual(first.acts);
    expect(round(hour(3), { items: failing() }).acts).toEqual([]);
  });

  test('a handoff has 15 lines at most, and begins with the coverage', () => {
    const many = Array.from({ length: 20 }, (_, at) => ({ ...items, name: `s${at}` }));
    const lines = handoffOf(from(...many).round(hour(9), {}).findings, []);
    expect(lines).toHaveLength(15);
    expect(lines[0]).toBe('Coverage is unverified, and nothing can be concluded.');
  });
});

describe('the calendar', () => {
  const calendar = { days: ['mon', 'tue'], hours: '09:00-17:00', except: ['2026-03-03'] };

  test.each([
    ['2026-03-01T23:59:00Z', /outside the calendar's hours/],
    ['2026-03-02T08:00:00Z', /outside the calendar's hours/],
    ['2026-03-03T01:00:00Z', /leaves out 2026-03-03/],
    ['2026-03-04T01:00:00Z', /Wednesday/],
  ])('at %s a Watch in Tokyo is off duty, and changes nothing', (at, why) => {
    const duty = onDuty(watchWith({ calendar, timezone: 'Asia/Tokyo' }));
    const { state } = duty;
    const round = duty.round(at, risks({ a: 1 }));
    expect(round).toMatchObject({
      coverage: 'not_applicable',
      conclusion: 'unknown',
      acts: [],
      state,
    });
    expect(round.reason).toMatch(why);
    expect(duty.round('2026-03-09T00:00:00Z', risks({ a: 1 })).told).toEqual(['report a']);
  });
});

describe('watermarks', () => {
  test("a failed source's window is asked for again", () => {
    const duty = from(timed);
    duty.round(hour(1), [row('a', 0)]);
    duty.round(hour(2), { items: failing() });
    expect(windowOf(duty.state, timed, hour(3))).toEqual({ from: hour(1), to: hour(3) });
  });

  test('a source that goes back raises one alarm, and proves nothing until it catches up', () => {
    const duty = from(timed);
    duty.round(hour(5), [row('a', 1), row('b', 4, 0.6)]);
    const back = duty.round(hour(6), [row('a', 1)]);
    expect(back.acts).toMatchObject([
      { kind: 'alarm', text: expect.stringContaining('gone back') },
    ]);
    expect(duty.state.watermarks.items.newest).toBe(hour(4));
    expect(duty.round(hour(7), [row('a', 1)])).toMatchObject({ acts: [], conclusion: 'unknown' });
    expect(duty.round(hour(8), [row('b', 4, 0.6)]).reasons).toEqual({ b: 'already_reported' });
    expect(duty.round(hour(9), [row('b', 4)]).conclusion).toBe('clear');
  });

  test('a late row from a source that is asked for a window casts no doubt on later Rounds', () => {
    const http = { url: 'http://127.0.0.1/?since=${{ window.from }}' };
    const { round } = from({ name: 'items', http, record: timed.record });
    round(hour(5), [row('a', 4)]);
    expect(round(hour(6), [row('b', 3)]).told).toEqual(['alarm']);
    expect(round(hour(7), []).conclusion).toBe('clear');
  });

  test('a mistyped year does not hold the watermark', () => {
    const duty = from(timed);
    duty.round(hour(5), [row('a', 1), row('b', 24 * 3650)]);
    expect(duty.round(hour(6), [row('a', 2)]).acts).toEqual([]);
  });

  test('a mistyped year does not keep a source fresh', () => {
    const round = from({ ...timed, maxAge: '2h' }).round(hour(9), [
      row('a', 1),
      row('b', 24 * 3650),
    ]);
    expect(round.sources[0].shortcoming?.code).toBe('stale');
  });

  test('a pushed source is as fresh as its last push', () => {
    const { round } = from({ name: 'items', push: true, record: items.record, maxAge: '2h' });
    const rounds = [
      [1, risks({ a: 0 })],
      [2, []],
      [4, []],
      [5, risks({ a: 0 })],
    ];
    expect(rounds.map(([at, rows]) => round(hour(at), rows).missing)).toEqual([
      [],
      [],
      ['items'],
      [],
    ]);
  });

  test('a feed whose entries are all new may have lost some', () => {
    const { round } = from({ name: 'items', feed: 'http://127.0.0.1/feed', record: timed.record });
    round(hour(2), [row('a', 1)]);
    expect(round(hour(4), [row('a', 1), row('b', 3)]).conclusion).toBe('clear');
    expect(round(hour(9), [row('y', 7), row('z', 8)])).toMatchObject({
      conclusion: 'unknown',
      told: ['alarm'],
    });
  });
});

describe('duplicates', () => {
  const record = { ...timed.record, confidence: 'row.sure' };
  const rows = [
    { ...row('a', 3, 0.7), sure: 0.5 },
    { ...row('a', 1, 0.2), sure: 0.6 },
    { ...row('a', 2, 0.1), sure: 0.9 },
  ];

  test('keep the earliest time and the highest confidence, and hide no score', () => {
    expect(from({ ...items, record }).round(hour(9), rows).decisions).toMatchObject([
      { records: 1, score: 0.7, record: { time: hour(1), confidence: 0.9 } },
    ]);
  });

  test('are only those within one window', () => {
    expect(from({ ...items, record, window: '90m' }).round(hour(9), rows).records).toBe(2);
  });
});
