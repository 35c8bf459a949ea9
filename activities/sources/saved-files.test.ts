import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { watchWith } from '@countersign/test/harness/judging';
import { sourceBench } from '@countersign/test/harness/sources';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';

const stock = (place: string) => `id,seen,place,celsius,power
001,2026-03-14,${place},8.5,true
002,2026-03-04,${place},1.5,false
003,2026-03-20,${place},2.5,true
004,2026-03-02,elsewhere,9.5,true
`;
const places = (place: string) => `place,since\n${place},2026-02-04\nelsewhere,2026-04-13\n`;

/** Both the records and the lookup are saved in that way. */
async function roundOver(
  save: (csv: string) => string | Buffer,
  place = 'Kühlraum Süd',
  more = {},
) {
  const { folder, round } = sourceBench();
  const [rooms, ours] = [join(folder, 'rooms.csv'), join(folder, 'ours.csv')];
  await Promise.all([writeFile(rooms, save(stock(place))), writeFile(ours, save(places(place)))]);
  return round(
    watchWith({
      sources: [
        { name: 'rooms', file: rooms, record: { object: 'row.id', time: 'row.seen' }, ...more },
        { name: 'ours', file: ours, lookup: true, ...more },
      ],
      where: `record.data.place == "${place}" && lookups.ours.exists(i, i.place == record.data.place && i.since < "2026-03-01")`,
      score: { warmth: { weight: 1, value: 'record.data.celsius / 10.0' } },
      always: [{ when: 'record.data.power == false', level: 'urgent' }],
    }),
  );
}

function expectAsClean({ coverage, decisions }) {
  expect(coverage).toBe('verified');
  expect(decisions.map(({ object, score, level }) => [object, score, level]).sort()).toEqual([
    ['001', 0.85, 'notice'],
    ['002', 0.15, 'urgent'],
    ['003', 0.25, null],
  ]);
}

const dates = (form: string) => (csv: string) => csv.replace(/(\d{4})-(\d\d)-(\d\d)/g, form);
const semicolons = (csv: string) => csv.replaceAll(',', ';').replaceAll('.', ',');
const crlf = (csv: string) => csv.replaceAll('\n', '\r\n');
const titled = (csv: string) => `Cold rooms, March\n\n${csv}`;
const gapped = (csv: string) => csv.replaceAll('\n', '\n\n,,\n');
const shouted = (csv: string) => csv.replace(/^.*|true|false/g, (text) => text.toUpperCase());

test.each(
  Object.entries({
    clean: (csv) => csv,
    'semicolons and decimal commas': semicolons,
    'a byte order mark': (csv) => `\uFEFF${csv}`,
    'UTF-16': (csv) => iconv.encode(csv, 'utf-16'),
    'Windows-1252': (csv) => iconv.encode(csv, 'windows-1252'),
    CRLF: crlf,
    'a title above the header': titled,
    'empty rows': gapped,
    'other letter case': shouted,
    'dates with dots': dates('$3.$2.$1'),
    'dates with the month first': dates('$2/$3/$1'),
    'dates with slashes': dates('$1/$2/$3'),
    'accents apart from their letters': (csv) => csv.normalize('NFD'),
    'all at once': (csv) =>
      iconv.encode(
        crlf(titled(dates('$3.$2.$1')(semicolons(gapped(shouted(csv)))))),
        'windows-1252',
      ),
    'JSON with accents apart': (csv) => {
      const [names, ...rows] = csv
        .normalize('NFD')
        .trim()
        .split('\n')
        .map((line) => line.split(','));
      const typed = (cell) => (/^(?:true|false|\d\.\d)$/.test(cell) ? JSON.parse(cell) : cell);
      return JSON.stringify(
        rows.map((cells) => Object.fromEntries(names.map((name, at) => [name, typed(cells[at])]))),
      );
    },
  }),
)('the decisions are the same: %s', async (_name, save) => {
  expectAsClean(await roundOver(save));
});

test('the decisions are the same: GB18030', async () => {
  expectAsClean(await roundOver((csv) => iconv.encode(csv, 'gb18030'), '北京冷库'));
});

test('where day and month are ambiguous, each source says so until `dates` decides it', async () => {
  const save = (csv) => dates('$3/$2/$1')(csv.replace(/-(?:13|14|20)\b/g, '-11'));
  const { coverage, sources } = await roundOver(save);
  const text = expect.stringMatching(/day and month could be either way round.*`dates: day-first`/);
  expect(coverage).toBe('unverified');
  expect(sources).toMatchObject([{ shortcoming: { text } }, { shortcoming: { text } }]);
  expectAsClean(await roundOver(save, undefined, { dates: 'day-first' }));
});
