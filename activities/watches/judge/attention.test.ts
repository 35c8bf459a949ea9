import { failing, hour, onDuty, risks, watchWith } from '@countersign/test/harness/judging';
import { nextDigestAt } from '@countersign/workflows/rules/watch/attention';
import { describe, expect, test } from 'vitest';

const quiet = '22:00-07:00';
const always = [{ when: 'record.data.exploited == true', level: 'urgent' }];
const pushed = [{ name: 'items', push: true, record: { object: 'row.id' } }];
const duty = (more = {}) => onDuty(watchWith(more));
const never = () => false;

describe('hard gates', () => {
  test('a red line is reported in quiet hours with the budget spent, and a notice in the digest', () => {
    const night = duty({ sources: pushed, always, attention: { perDay: 1, quiet } });
    expect(night.round(hour(9), risks({ first: 0.6 })).told).toEqual(['report first']);

    const late = night.round(hour(23), [
      { id: 'red', risk: 0, exploited: true },
      ...risks({ a: 0.6, b: 0.7 }),
    ]);
    expect(late.told).toEqual(['report red']);
    expect(late.of('red')).toMatchObject({
      chosen: 'escalate',
      reason: 'red_line',
      budget: { before: 0, after: 0 },
    });
    expect(late.of('a')).toMatchObject({
      chosen: 'observe',
      reason: 'quiet_hours',
      deferred: true,
    });
    expect(late.of('a').gates.at(-1)).toEqual({ gate: 'quiet_hours', passed: false });
    expect(nextDigestAt(night.watch, night.state, hour(23))).toBe(hour(31));

    expect(night.round(hour(30), []).told).toEqual([]);
    expect(night.round(hour(31), []).told).toEqual(['digest a,b']);
    expect(night.round(hour(32), risks({ a: 0.6 })).reasons).toEqual({ a: 'already_reported' });
    expect(nextDigestAt(night.watch, night.state, hour(32))).toBeNull();
  });

  test('decisions come in the order of their urgency, and not of their scores', () => {
    const { round } = duty({ always, attention: { perDay: 3 } });
    round(hour(8), risks({ old: 1 }));
    const red = { id: 'red', risk: 0, exploited: true };
    const { decisions } = round(hour(9), [
      ...risks({ low: 0.4, old: 1, waits: 0.6, told: 0.7 }),
      red,
    ]);
    expect(decisions.map(({ object }) => object)).toEqual(['red', 'told', 'waits', 'old', 'low']);
  });

  test('a red line sets the least level, and a score may pay for more', () => {
    const { round } = duty({ always: [{ ...always[0], level: 'notice' }] });
    const { of } = round(
      hour(9),
      risks({ low: 0, high: 1 }).map((row) => ({ ...row, exploited: true })),
    );
    expect([of('low').level, of('high').level]).toEqual(['notice', 'urgent']);
  });

  test('attention goes to the highest first, and the rest waits for the next day', () => {
    const { round } = duty({ attention: { perDay: 2 } });
    const rows = risks({ a: 0.6, b: 0.8, c: 0.7, d: 0.55 });
    const first = round(hour(9), rows);
    expect(first.told).toEqual(['report b', 'report c']);
    expect(first.decisions.map(({ budget }) => budget.after)).toEqual([1, 0, 0, 0]);
    expect(round(hour(23), rows).reasons).toMatchObject({
      a: 'attention_spent',
      d: 'attention_spent',
    });
    expect(round(hour(24), rows).told).toEqual(['digest a,d']);
  });

  test('with no attention at all, there is a digest a day', () => {
    const { round } = duty({ attention: { perDay: 0 } });
    const told = [9, 10, 25, 26].map((at) => round(hour(at), risks({ a: 0.6 })).told);
    expect(told).toEqual([[], [], ['digest a'], []]);
  });

  test('what was deferred is told even if it is over by then', () => {
    const { round, objects } = duty({ attention: { quiet } });
    round(hour(1), risks({ a: 0.6 }));
    round(hour(2), risks({ a: 0.1 }));
    expect(round(hour(7), []).told).toEqual(['digest a']);
    expect(objects.get('a')).toMatchObject({ status: 'closed', owed: null });
  });

  test('what was deferred goes at once when it rises to the top, and not again', () => {
    const { round } = duty({ attention: { quiet } });
    round(hour(1), risks({ a: 0.6 }));
    expect(round(hour(2), risks({ a: 0.95 })).told).toEqual(['report a']);
    expect(round(hour(8), risks({ a: 0.6 })).told).toEqual([]);
  });

  test.each([
    ['2026-03-28T22:00:00.000Z', '2026-03-29T05:00:00.000Z'],
    ['2026-10-24T22:00:00.000Z', '2026-10-25T06:00:00.000Z'],
  ])('quiet hours follow the wall clock on the night of %s', (at, end) => {
    const night = duty({ timezone: 'Europe/Berlin', attention: { quiet } });
    night.round(at, risks({ a: 0.6 }));
    expect(nextDigestAt(night.watch, night.state, at)).toBe(end);
  });

  test('the reserve raises a threshold as attention is spent, but never the top one', () => {
    const { round } = duty({ attention: { perDay: 4, reserve: 0.2 } });
    round(hour(9), risks({ a: 0.6, b: 0.6 }));
    const second = round(hour(10), risks({ c: 0.59 }));
    expect(second.of('c')).toMatchObject({
      reason: 'not_worth_attention',
      threshold: 0.6,
      level: null,
    });
    expect(second.conclusion).toBe('findings');
    expect(round(hour(11), risks({ c: 0.59, top: 0.9 })).told).toEqual(['report top']);
    expect(round(hour(24), risks({ c: 0.59 })).told).toEqual(['report c']);
  });

  test('a cooldown holds an object that opens again, unless its level is higher', () => {
    const flapping = duty({ attention: { cooldown: '6h' } });
    const { round } = flapping;
    round(hour(1), risks({ a: 0.6, b: 0.6, c: 0.6 }));
    round(hour(2), []);
    const again = round(hour(3), risks({ a: 0.6, b: 0.95, c: 0.6 }));
    expect(again.reasons).toEqual({ a: 'cooldown', b: 'level_reached', c: 'cooldown' });
    expect(nextDigestAt(flapping.watch, flapping.state, hour(3))).toBe(hour(7));
    expect(round(hour(7), risks({ a: 0.6, b: 0.95 })).told).toEqual(['report a']);
  });

  test('a level with no entry under `act` is only recorded, and costs no attention', () => {
    const round = duty({ act: {}, attention: { perDay: 1 } }).round(hour(9), risks({ a: 1 }));
    expect(round.of('a')).toMatchObject({
      level: 'urgent',
      reason: 'only_recorded',
      budget: { after: 1 },
    });
    expect([round.conclusion, round.acts]).toEqual(['findings', []]);
  });
});

describe('objects', () => {
  test('one is reported again only when its level rises, or after it has closed', () => {
    const { round, objects } = duty();
    const reasons = [0.6, 0.7, 0.95, 0.6, 0.95, 0.1, 0.6].map(
      (a, at) => round(hour(at), risks({ a })).reasons.a,
    );
    expect(reasons).toEqual([
      'level_reached',
      'already_reported',
      'level_rose',
      'already_reported',
      'already_reported',
      'below_levels',
      'level_reached',
    ]);
    expect(objects.get('a').episode).toBe(2);
  });

  test('only a verified Round closes one', () => {
    const { round, objects } = duty();
    round(hour(1), risks({ a: 0.6, b: 0.6 }));
    round(hour(2), { items: failing('cut_short', risks({ a: 0.1 })) });
    expect([...objects.values()].map(({ status }) => status)).toEqual(['open', 'open']);
    round(hour(3), risks({ a: 0.1 }));
    expect([...objects.values()].map(({ status }) => status)).toEqual(['closed', 'closed']);
  });

  test('silence from a pushed source, or a row with no data, closes nothing', () => {
    const { round, objects } = duty({ sources: pushed });
    round(hour(1), risks({ a: 0.6 }));
    round(hour(2), []);
    expect(round(hour(3), [{ id: 'a' }])).toMatchObject({
      conclusion: 'unknown',
      reasons: { a: 'no_data' },
    });
    expect(objects.get('a').status).toBe('open');
  });

  test('an acknowledged one is silent until its level rises', () => {
    const { round, tend, objects } = duty();
    round(hour(1), risks({ a: 0.6 }));
    tend('a', 'acknowledged', hour(2));
    expect(round(hour(3), risks({ a: 0.8 })).reasons).toEqual({ a: 'acknowledged' });
    expect(round(hour(4), risks({ a: 0.9 })).reasons).toEqual({ a: 'level_rose' });
    expect(objects.get('a').status).toBe('open');
  });

  test('one that a person closed stays closed until its row changes', () => {
    const { round, tend } = duty();
    round(hour(1), risks({ a: 0.6 }));
    tend('a', 'closed', hour(2));
    expect(round(hour(3), risks({ a: 0.6 })).reasons).toEqual({ a: 'closed' });
    expect(round(hour(4), risks({ a: 0.7 })).told).toEqual(['report a']);
  });

  test('a baseline is the first whole answer, and hides neither what is new nor what rises', () => {
    const { round } = duty({ baseline: true, always });
    expect(round(hour(1), { items: failing() }).told).toEqual([]);
    const red = { id: 'red', risk: 0, exploited: true };
    expect(round(hour(2), [red, ...risks({ a: 0.6, b: 0.6, c: 0.1 })]).told).toEqual([]);
    expect(round(hour(3), [red, ...risks({ a: 0.6, b: 0.9, c: 0.6, d: 0.5 })]).reasons).toEqual({
      red: 'baseline',
      a: 'baseline',
      b: 'level_rose',
      c: 'level_reached',
      d: 'level_reached',
    });
  });

  test('renaming a level reports nothing again', () => {
    const renamed = duty();
    renamed.round(hour(1), risks({ a: 0.6 }));
    renamed.watch = watchWith({ levels: { low: 0.5, high: 0.9 }, act: { low: { notify: 'ops' } } });
    expect(renamed.round(hour(2), risks({ a: 0.6 })).acts).toEqual([]);
  });
});

describe('acts', () => {
  const act = {
    notice: { notify: 'ops', playbook: 'mend', with: { part: '${{ record.data.part }}' } },
  };
  const broken = [{ id: 'a', risk: 0.6, part: '$(pump) "1"' }];

  test('a decision says why each of the other courses lost', () => {
    const { chosen, options } = duty({ act }).round(hour(9), broken).of('a');
    expect(chosen).toBe('advise');
    expect(options.map(({ option, why }) => `${option}: ${why}`)).toEqual([
      'observe: It has earned attention, and no hard gate holds it.',
      'report: That alone is too little, and to advise includes it.',
      'advise: The level notice notifies ops and starts the Playbook mend.',
      'escalate: It does not reach the top level, which costs 0.9.',
    ]);
  });

  test('only what was not confirmed is tried again, under its key and at no cost', () => {
    const { round } = duty({ act, attention: { perDay: 1 } });
    const first = round(hour(1), broken, never);
    expect(first.acts[1].inputs).toEqual({ part: '$(pump) "1"' });
    const second = round(hour(2), [], ({ kind }) => kind === 'report');
    expect(second.acts.map(({ key }) => key)).toEqual(first.acts.map(({ key }) => key));
    expect([second.reasons, second.state.attention.spent]).toEqual([{ a: 'retry' }, 1]);
    expect(round(hour(3), broken).told).toEqual(['advise a']);
    expect(round(hour(4), broken).told).toEqual([]);
  });

  test('a Playbook whose inputs cannot be filled raises one alarm, and starts when they can', () => {
    const { round } = duty({ act });
    expect(round(hour(1), risks({ a: 0.6 })).told).toEqual(['report a', 'alarm']);
    expect(round(hour(2), risks({ a: 0.6 }))).toMatchObject({
      told: [],
      reasons: { a: 'no_inputs' },
    });
    expect(round(hour(3), broken).told).toEqual(['advise a']);
  });

  test('a flood is 21 messages, which name every object', () => {
    const rows = Array.from({ length: 500 }, (_, at) => ({ id: `o${at}`, risk: 1 }));
    const { acts } = duty().round(hour(9), rows);
    expect([acts.length, acts.flatMap(({ items }) => items).length]).toEqual([21, 500]);
  });
});
