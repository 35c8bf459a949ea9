import { onDuty } from '@countersign/test/harness/judging';
import { WatchDecision } from '@countersign/workflows/protocol/round';
import { Watch } from '@countersign/workflows/protocol/watch';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readText } from '../../documents/read-text';
import { readRows } from '../../sources/read-rows';
import { checkWatch } from './check-watch';

const text = `
kind: watch
name: advisories
every: 15m
timezone: Europe/Berlin
calendar: { days: [mon, tue, wed, thu, fri] }
baseline: true
sources:
  - name: vendor
    http: { url: "https://vendor.example.com/advisories", items: body.items, next: body.next }
    record: { object: row.id, time: row.published }
    maxAge: 7d
  - name: inventory
    file: ./inventory.csv
    lookup: true
where: lookups.inventory.exists(i, i.package == record.data.package)
score:
  severity: { weight: 3, value: record.data.cvss / 10.0 }
  exposure: { weight: 1, value: record.data.exposure }
levels: { notice: 0.5, urgent: 0.9 }
always:
  - { when: record.data.exploited == true, level: urgent }
attention: { perDay: 5, cooldown: 6h, quiet: "22:00-07:00", reserve: 0.2 }
act:
  notice: { notify: ops }
  urgent: { notify: ops, playbook: patch-package, with: { name: "\${{ record.data.package }}" } }
`;
const watch = Watch.parse(parse(text));

const published = '2026-03-02T08:00:00Z';
const old = { id: 'OLD', published, package: 'left-pad', cvss: 10, exposure: 1 };
const json = [
  old,
  { id: 'A', published, package: 'left-pad', cvss: 10, exposure: 1, exploited: false },
  { id: 'B', published, package: 'lodash', cvss: 7.5, exposure: 0.5, exploited: false },
  { id: 'C', published, package: 'lodash', cvss: 8, exposure: null },
  { id: 'D', published, package: 'lodash', cvss: 2, exposure: 0, exploited: true },
  { id: 'E', published, package: 'lodash', cvss: 2, exposure: 0 },
  { id: 'F', published, package: 'not-ours', cvss: 10, exposure: 1, exploited: true },
];
const columns = ['id', 'published', 'package', 'cvss', 'exposure', 'exploited'];
const csv = [columns, ...json.map((row) => columns.map((name) => row[name] ?? ''))]
  .map((cells) => cells.join(','))
  .join('\n');
const saved =
  `\uFEFF${csv.toUpperCase().replace(/LEFT-PAD|LODASH|NOT-OURS/g, (name) => name.toLowerCase())}`
    .replaceAll(',', ';')
    .replaceAll('.', ',')
    .replaceAll('\n', '\r\n');

test('the example is a valid Watch', () => {
  expect(readText('watch.yaml', text)).toMatchObject([{ value: { name: 'advisories' } }]);
  expect(checkWatch(watch)).toEqual([]);
});

test.each([
  ['JSON', JSON.stringify(json), 'package\nleft-pad\nlodash\n'],
  ['CSV', csv, 'package,owner\nleft-pad,web\nlodash,web\n'],
  ['CSV as a spreadsheet saves it', saved, ' Package ;Owner\r\nleft-pad;web\r\nlodash;web\r\n'],
])('the example decides as it reads, from %s', async (_, advisories, packages) => {
  const vendor = await readRows(watch.sources[0], Buffer.from(advisories));
  const inventory = await readRows(watch.sources[1], Buffer.from(packages));
  const { round } = onDuty(watch);

  const first = round('2026-03-02T09:00:00.000Z', { vendor: [old], inventory });
  expect([first.reasons, first.acts]).toEqual([{ OLD: 'baseline' }, []]);

  const second = round('2026-03-02T09:15:00.000Z', { vendor, inventory });
  expect(second).toMatchObject({ coverage: 'verified', records: 7, filtered: 1, rejected: 0 });
  expect(second.decisions.map((d) => [d.object, d.score, d.level, d.chosen, d.reason])).toEqual([
    ['A', 1, 'urgent', 'escalate', 'level_reached'],
    ['D', 0.15, 'urgent', 'escalate', 'red_line'],
    ['C', 0.8, 'notice', 'report', 'level_reached'],
    ['B', 0.6875, 'notice', 'report', 'level_reached'],
    ['OLD', 1, 'urgent', 'observe', 'baseline'],
    ['E', 0.15, null, 'observe', 'below_levels'],
  ]);
  expect(second.of('C').why).toBe(
    'Its score of 0.8 pays for notice (0.58, raised from 0.5 by the reserve). With no data for exposure, the other weights were rescaled.',
  );
  expect(second.acts.filter(({ kind }) => kind === 'advise')).toMatchObject([
    { object: 'A', playbook: 'patch-package', inputs: { name: 'left-pad' } },
    { object: 'D', playbook: 'patch-package', inputs: { name: 'lodash' } },
  ]);
  for (const decision of second.decisions) expect(WatchDecision.parse(decision)).toEqual(decision);

  expect(round('2026-03-02T09:30:00.000Z', { vendor, inventory }).acts).toEqual([]);
});
