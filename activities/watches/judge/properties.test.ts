import { failing, hour, onDuty, watchWith } from '@countersign/test/harness/judging';
import { ObjectState, WatchState } from '@countersign/workflows/protocol/watch-state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeRound } from './judge-round';

const numRuns = 25;
const plain = { noNullPrototype: true };
const record = { object: 'row.id', time: 'row.at' };
const levels = { notice: 0.4, warning: 0.7, urgent: 0.9 };
const act = {
  notice: { notify: 'ops' },
  warning: { notify: 'ops', playbook: 'mend' },
  urgent: { notify: 'pager' },
};
const always = [{ when: 'record.data.red', level: 'urgent' }];
const windowed = (name: string) => ({
  name,
  http: { url: 'http://127.0.0.1/?from=${{ window.from }}' },
  record,
});

const row = fc.record(
  {
    id: fc.constantFrom(...'abcde'),
    risk: fc.constantFrom(0.1, 0.1, 0.45, 0.5, 0.75, 0.95),
    red: fc.constantFrom(false, false, false, false, true),
  },
  plain,
);
const fault = fc.constantFrom(null, null, null, 'down', 'missing_page');
const steps = fc.array(
  fc.record({
    hours: fc.integer({ min: 1, max: 9 }),
    rows: fc.tuple(fc.array(row, { maxLength: 3 }), fc.array(row, { maxLength: 3 })),
    faults: fc.tuple(fault, fault),
    lands: fc.infiniteStream(fc.boolean()),
  }),
  { minLength: 4, maxLength: 10 },
);
const attention = fc.record(
  {
    perDay: fc.nat(3),
    quiet: fc.constant('22:00-07:00'),
    cooldown: fc.constant('6h'),
  },
  { requiredKeys: [], ...plain },
);

function answer(rows, code) {
  if (!code) return rows;
  return failing(code, code === 'down' ? [] : rows.slice(0, Math.ceil(rows.length / 2)));
}

/** Plays the steps, then two quiet days on which all works. `rowsOf` gives a source's whole answer. */
function play(duty, script, rowsOf) {
  const calm = { hours: 8, rows: [null, null], faults: [], lands: null };
  let now = 0;
  return [...script, ...Array(6).fill(calm)].map(({ hours, rows, faults, lands }) => {
    now += hours;
    const given = Object.fromEntries(
      duty.watch.sources.map(({ name }, at) => [
        name,
        answer(rowsOf(name, rows[at], hour(now)), faults[at]),
      ]),
    );
    const before = duty.state;
    const round = duty.round(hour(now), given, () => lands?.next().value ?? true);
    return {
      ...round,
      before,
      isWhole: faults.every((code) => !code),
      after: new Map(duty.objects),
    };
  });
}

/** Each report and each Playbook that landed, with its object's episode. */
function deliveriesIn(rounds) {
  return rounds.flatMap(({ landed, after }) =>
    landed.flatMap((act) => {
      const items =
        act.kind === 'advise' ? [{ object: act.object, level: 'mend' }] : (act.items ?? []);
      return items.map(({ object, level }) => ({
        key: act.key,
        object,
        level,
        episode: after.get(object).episode,
      }));
    }),
  );
}

function expectSound(duty, rounds) {
  const deliveries = deliveriesIn(rounds).map(
    ({ object, episode, level }) => `${object}/${episode}/${level}`,
  );
  expect(deliveries, 'nothing is told twice').toEqual([...new Set(deliveries)]);
  // The far side takes a key once, so what comes under a key that has landed would be lost.
  const keys = rounds.flatMap(({ landed }) => landed.map(({ key }) => key));
  expect(keys, 'no key is used again').toEqual([...new Set(keys)]);
  expect(
    [...duty.objects.values()].filter(({ owed }) => owed),
    'nothing stays owed',
  ).toEqual([]);
  for (const { isWhole, coverage, conclusion, before, state } of rounds) {
    expect(coverage).toBe(isWhole ? 'verified' : 'unverified');
    if (!isWhole) expect(conclusion).not.toBe('clear');
    for (const [name, { through, newest }] of Object.entries(before.watermarks)) {
      expect(state.watermarks[name].through >= through).toBe(true);
      expect((state.watermarks[name].newest ?? '') >= (newest ?? '')).toBe(true);
    }
  }
  expect(WatchState.parse(duty.state)).toEqual(duty.state);
  for (const each of duty.objects.values()) expect(ObjectState.parse(each)).toEqual(each);
}

function expectTold(rounds, rows) {
  const deliveries = deliveriesIn(rounds);
  for (const { id, risk, red } of rows) {
    const due = Math.max(0, ...Object.values(levels).filter((cost) => red || risk >= cost));
    const told = deliveries
      .filter(({ object }) => object === id)
      .map(({ level }) => levels[level] ?? 0);
    expect(Math.max(0, ...told), `${id} is told at its level`).toBeGreaterThanOrEqual(due);
  }
}

test('of sources that are asked for a window, no event is lost or told twice', () => {
  const property = fc.property(steps, attention, (script, attention) => {
    const duty = onDuty(
      watchWith({ sources: ['x', 'y'].map(windowed), levels, act, always, attention }),
    );
    const events = { x: [], y: [] };
    const rounds = play(duty, script, (name, rows, at) => {
      events[name].push(...(rows ?? []).map((each) => ({ ...each, at })));
      return events[name].filter((each) => each.at > (duty.state.watermarks[name]?.through ?? ''));
    });
    expectSound(duty, rounds);
    expectTold(rounds, [...events.x, ...events.y]);
    for (const [id, { episode }] of duty.objects) {
      const calls = [...events.x, ...events.y].filter(
        (each) => each.id === id && (each.red || each.risk > 0.4),
      );
      expect(episode, 'each episode has an event of its own').toBeLessThanOrEqual(calls.length);
    }
  });
  fc.assert(property, { seed: 61, numRuns });
});

test('of files that give their whole state, what stays is told, and once an episode', () => {
  const property = fc.property(steps, attention, (script, attention) => {
    const sources = ['x', 'y'].map((name) => ({
      name,
      file: `/${name}`,
      record: { object: 'row.id' },
    }));
    const duty = onDuty(
      watchWith({ sources, levels, act, always, attention: { ...attention, reserve: 0.2 } }),
    );
    const files = {};
    const rounds = play(duty, script, (name, rows) => {
      files[name] = rows ?? files[name];
      return files[name];
    });
    expectSound(duty, rounds);
    const last = [...files.x, ...files.y];
    const open = [...duty.objects.values()]
      .filter(({ status }) => status === 'open')
      .map(({ object }) => object);
    expect(new Set(open)).toEqual(
      new Set(last.filter(({ risk, red }) => red || risk > 0.4).map(({ id }) => id)),
    );
    expectTold(
      rounds,
      last.filter(({ red, risk }) => red || risk > 0.9),
    );
  });
  fc.assert(property, { seed: 62, numRuns });
});

test('the same inputs in any order give the same Judgement', () => {
  const rows = fc.array(
    fc.tuple(row, fc.nat(3)).map(([each, at]) => ({ ...each, at: hour(at) })),
    { maxLength: 12 },
  );
  const property = fc.property(
    fc.tuple(rows, rows, rows),
    attention,
    fc.gen(),
    ([first, x, y], attention, gen) => {
      const duty = onDuty(
        watchWith({ sources: ['x', 'y'].map(windowed), levels, act, always, attention }),
      );
      duty.round(hour(5), { x: first, y: [] }, ({ kind }) => kind === 'advise');
      const inputs = duty.inputsOf(hour(9), { x, y });
      const shuffled = (list) => gen(fc.shuffledSubarray, list, { minLength: list.length });
      const other = {
        ...inputs,
        watch: { ...inputs.watch, levels: Object.fromEntries(shuffled(Object.entries(levels))) },
        objects: shuffled(inputs.objects),
        collected: shuffled(inputs.collected).map((each) => ({
          ...each,
          rows: shuffled(each.rows),
        })),
      };
      const untouched = structuredClone(inputs);
      expect(judgeRound(other)).toEqual(judgeRound(inputs));
      expect(inputs).toEqual(untouched);
    },
  );
  fc.assert(property, { seed: 63, numRuns });
});

test('a missing dimension is left out of the score, and never counts as zero', () => {
  const dimension = fc.tuple(
    fc.integer({ min: 1, max: 9 }),
    fc.nat(100).map((n) => n / 100),
  );
  const property = fc.property(fc.array(dimension, { minLength: 2, maxLength: 4 }), (all) => {
    const scoreOf = (dimensions, data) => {
      const score = Object.fromEntries(
        dimensions.map(([weight], at) => [`d${at}`, { weight, value: `record.data.d${at}` }]),
      );
      return onDuty(watchWith({ score }))
        .round(hour(9), [{ id: 'a', ...data }])
        .of('a').score;
    };
    const known = all.slice(0, -1);
    const data = Object.fromEntries(known.map(([, value], at) => [`d${at}`, value]));
    expect(scoreOf(all, data)).toBe(scoreOf(known, data));
    expect(scoreOf(all, data)).toBeGreaterThanOrEqual(
      scoreOf(all, { ...data, [`d${known.length}`]: 0 }),
    );
  });
  fc.assert(property, { seed: 64, numRuns });
});
