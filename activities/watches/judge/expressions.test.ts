import { failing, hour, onDuty, risks, watchWith } from '@countersign/test/harness/judging';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkWatch } from './check-watch';
import { compileRule } from './compile';
import { evaluateRule } from './evaluate-rule';

const items = { name: 'items', file: '/items.json', record: { object: 'row.id' } };
const sources = [items, { name: 'ours', file: '/ours.csv', lookup: true }];
const where = 'lookups.ours.exists(i, i.id == record.data.id)';
const scoredBy = (value: string) => ({ score: { risk: { weight: 1, value } } });

describe('a dimension', () => {
  const judged = (value: string, x: unknown) =>
    onDuty(watchWith(scoredBy(value))).round(hour(9), [{ id: 'a', x }]);

  test.each([
    ['record.data.x / 10', 7, 0.7],
    ['record.data.x / 10.0', 7.5, 0.75],
    ['record.data.x > 5 ? 1 : 0', 7, 1],
    ['record.data.x > 5 ? 1 : 0.5', 2, 0.5],
    ['record.data.x > 5 ? record.data.x / 10 : 0', 7, 0.7],
    ['record.data.x == 7', 7, 1],
    ['record.data.x in [6, 7]', 7, 1],
    ['size(record.data.x) / 4.0', [1, 2], 0.5],
    ['size(record.data.x) / (4)', [1, 2], 0.5],
    ['record.data.x[size(record.data.x) / 2] / 10', [1, 2], 0.2],
    ['record.data.x.size() > 1 ? size(record.data.x) : 0', [1, 2], 1],
    ['double(record.data.x) / 10', '7.5', 0.75],
    ['{"low": 0.2, "high": 0.8}[record.data.x]', 'high', 0.8],
    ['{"low": 0.2, "high": 1}[record.data.x]', 'high', 1],
    ['record.data.x', 40, 1],
    ['record.data.x', -1, 0],
    ['has(record.data.y) ? record.data.y : 0.3', 0, 0.3],
  ])('%s of %j is %s', (value, x, score) => {
    expect(checkWatch(watchWith(scoredBy(value)))).toEqual([]);
    expect(judged(value, x).of('a').score).toBe(score);
  });

  test.each([[null], [undefined]])('of %j is missing, and no fault', (x) => {
    const { decisions, gaps } = judged('record.data.x / 10.0', x);
    expect(decisions).toMatchObject([{ score: null, reason: 'no_data' }]);
    expect(decisions[0].faults).toBeUndefined();
    expect(gaps).toMatchObject([{ kind: 'missing_dimension', about: 'risk' }]);
  });

  test.each([
    ['record.data.x', 'high'],
    ['record.data.x / 10.0', 'high'],
    ['1.0 / record.data.x', 0],
  ])('%s of %j is a fault, which keeps the window open', (value, x) => {
    const round = judged(value, x);
    expect([round.conclusion, round.sources[0].watermark]).toEqual(['unknown', null]);
    expect(round.of('a').why).toContain('The dimension "risk" could not be evaluated');
  });
});

describe('a condition', () => {
  test.each([
    ['record.data.x == true', 'yes', 'unknown'],
    ['record.data.x == true', 1, 'unknown'],
    ['record.data.x == true', false, 'clear'],
    ['record.data.x == true', null, 'clear'],
    ['record.data.x == false', 0, 'unknown'],
    ['record.data.x == true || record.data.x == "yes"', 'no', 'clear'],
    ['record.data.x == "yes"', 'yes', 'findings'],
  ])('the red line %s over %j concludes %s', (when, x, conclusion) => {
    const { round } = onDuty(watchWith({ always: [{ when, level: 'urgent' }] }));
    expect(round(hour(9), [{ id: 'a', risk: 0, x }]).conclusion).toBe(conclusion);
  });

  test('`where` over an absent field rejects the row, and does not drop it in silence', () => {
    const round = onDuty(watchWith({ where: 'record.data.team == "web"' })).round(
      hour(9),
      risks({ a: 1 }),
    );
    expect([round.coverage, round.rejections[0].code]).toEqual(['unverified', 'where_failed']);
  });

  test('a red line that cannot be evaluated is not taken for uncrossed', () => {
    const { round } = onDuty(
      watchWith({ always: [{ when: 'record.data.x > 5', level: 'urgent' }] }),
    );
    expect(round(hour(9), [{ id: 'a', risk: 0 }]).conclusion).toBe('clear');
    expect(round(hour(9), [{ id: 'a', risk: 0, x: 'lots' }]).conclusion).toBe('unknown');
  });
});

describe('a lookup', () => {
  test('that fails holds the window, and its records are judged when it is back', () => {
    const { round } = onDuty(watchWith({ sources, where }));
    const first = round(hour(1), { items: risks({ a: 1 }), ours: failing() });
    expect(first).toMatchObject({
      missing: ['ours'],
      conclusion: 'unknown',
      filtered: 0,
      acts: [],
    });
    expect(first.sources[0]).toMatchObject({ held: true, watermark: null });
    expect(round(hour(2), { items: risks({ a: 1 }), ours: [{ id: 'a' }] }).told).toEqual([
      'report a',
    ]);
  });

  test('that lacks the column is no reason to say clear', () => {
    const round = onDuty(watchWith({ sources, where })).round(hour(1), {
      items: risks({ a: 1 }),
      ours: [{ name: 'a' }],
    });
    expect(round.conclusion).toBe('unknown');
    expect(round.reason).toContain('in lookups.ours, there is no field id');
  });

  test('gives the same answers with its index as without', () => {
    const rules = [
      'lookups.ours.exists(i, i.k == record.data.k)',
      'lookups.ours.exists(i, i.n > 1 && record.data.k == i.k)',
      'lookups.ours.exists(i, i.k == record.data.k || i.n == record.data.n)',
      'lookups.ours.exists_one(i, i.k == record.data.k)',
      'lookups["ours"].all(i, i.k != record.data.k || i.n < record.data.n)',
      'lookups.ours.all(i, i.k == record.data.k)',
      'record.data.k in lookups.ours.map(i, i.k)',
      'size(lookups.ours.filter(i, i.k == record.data.k)) * 2 > size(lookups.ours)',
      'lookups.ours.exists(i, i.k == record.data.k && lookups.ours.exists(j, j.n == i.n + 1))',
    ];
    const row = fc.record(
      { k: fc.constantFrom('a', 'b', '1', 1, 2.5, true), n: fc.nat(3) },
      { noNullPrototype: true },
    );
    const property = fc.property(
      fc.constantFrom(...rules),
      row,
      fc.array(row),
      (rule, data, rows) => {
        const { outcomes } = evaluateRule(
          rule,
          [{ data }],
          new Map([['ours', { rows, failed: false }]]),
        );
        const value = compileRule(rule).evaluate({ record: { data }, lookups: { ours: rows } });
        expect(outcomes).toEqual([{ value }]);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 200 });
  });

  test('is read once for each row of its own, and not once for each record', () => {
    let reads = 0;
    const rows = Array.from({ length: 1000 }, (_, at) => ({
      get id() {
        reads += 1;
        return `o${at}`;
      },
    }));
    const records = Array.from({ length: 2000 }, (_, at) => ({ data: { id: `o${at}` } }));
    const { outcomes } = evaluateRule(where, records, new Map([['ours', { rows, failed: false }]]));
    expect(outcomes.filter(({ value }) => value)).toHaveLength(1000);
    expect(reads).toBeLessThan(5000);
  });

  test('that cannot be indexed is refused before too many comparisons are made', () => {
    const rows = Array.from({ length: 5000 }, () => ({ id: 'x' }));
    const rule = 'lookups.ours.exists(i, record.data.id.contains(i.id))';
    const records = rows.map((data) => ({ data }));
    const { outcomes } = evaluateRule(rule, records, new Map([['ours', { rows, failed: false }]]));
    expect(outcomes[0].fault).toMatch(/25,?000,?000 comparisons.*Begin with an equality/);
  });
});

test.each([
  [{ every: '5m', cron: '* * * * *' }, 'cron', /either `every` or `cron`/],
  [{ attention: { reserve: 0.2 } }, 'attention.reserve', /Add `perDay`/],
  [{ attention: { quiet: '22:00-22:00' } }, 'attention.quiet', /end as they begin/],
  [{ calendar: { hours: '22:00-24:30' } }, 'calendar.hours', /ends at 24:00/],
  [{ sources: [items, items] }, 'sources.1.name', /Two sources/],
  [{ sources: [sources[1]] }, 'sources', /Every source is a lookup/],
  [{ where: 'record.data.a = 1' }, 'where', /not CEL.*character 15.*==/],
  [{ where: '${{ true }}' }, 'where', /Take away/],
  [{ where: 'row.a == 1' }, 'where', /Unknown variable: row.*record\.data/],
  [{ where: 'record.cvss > 1' }, 'where', /record\.data\.cvss/],
  [{ where: '1 + 1' }, 'where', /true or false/],
  [{ sources, where: 'size(lookups.our) > 0' }, 'where', /no lookup "our". Did you mean "ours"/],
  [scoredBy('"high"'), 'score.risk.value', /a number from 0 to 1/],
  [{ score: {} }, 'score', /Nothing could reach a level/],
  [{ levels: {} }, 'levels', /Add a level/],
  [{ levels: { notice: 0.5, urgent: 0.5 } }, 'levels.urgent', /"notice" costs 0.5 too/],
  [{ always: [{ when: 'true', level: 'urgnt' }] }, 'always.0.level', /Did you mean "urgent"/],
  [{ act: { high: { notify: 'ops' } } }, 'act.high', /The levels are notice, urgent/],
  [{ act: { urgent: { with: { a: 1 } } } }, 'act.urgent.with', /Add `playbook`/],
  [
    { act: { urgent: { playbook: 'p', with: { a: '${{ row.a }}' } } } },
    'act.urgent.with.a',
    /record and decision/,
  ],
])('a Watch with %j is refused at %s', (more, field, message) => {
  const complaints = checkWatch(watchWith(more));
  expect(complaints.map((each) => each.field.join('.'))).toEqual([field]);
  expect(complaints[0].message).toMatch(message);
});
