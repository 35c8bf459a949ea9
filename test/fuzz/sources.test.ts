import { decode } from '@countersign/activities/sources/formats/decode';
import { readingsOf } from '@countersign/activities/sources/formats/numbers';
import { nextLink } from '@countersign/activities/sources/http/next-link';
import { readRows } from '@countersign/activities/sources/read-rows';
import { readTime } from '@countersign/activities/sources/records/read-time';
import { replaceWords, wordsOf } from '@countersign/activities/sources/shell-words';
import { expect } from 'vitest';
import { bytesOf, fuzz } from './fuzz';

const rowsOf = (source: object) => async (text: string) => {
  const { rows, shortcoming } = await readRows({ name: 'fuzzed', ...source }, bytesOf(text));
  if (shortcoming) expect(shortcoming.text).not.toBe('');
  expect(rows.every(({ line }) => Number.isInteger(line))).toBe(true);
};

fuzz('tables', {
  samples: [
    'id,cvss,exploited,note\n001,9.8,true,"Café, ""crème"""\n002,4.5,false,\n',
    'sep=;\r\nExport of 4.3.2026\r\n\r\nid;price;share\r\na;1.234,5 €;12%\r\nTotal;1.234,5;\r\n',
    '# made by hand\n// and twice\nid\tnote\na\t="007"\n',
    '| id | note |\n| --- | --- |\n| a | b |\n',
  ],
  regressions: [`id,a\nx,1${'\n'.repeat(200_000)}y,2\n`],
  read: rowsOf({ file: '/rows' }),
  longest: 10_000,
});

fuzz('JSON and JSON Lines', {
  samples: [
    '[{"id": "a", "risk": 0.5, "tags": ["x", {"y": null}]}, {"id": 12345678901234567890}]',
    '{"id":"a"}\n{"id":"b\\u00e9\\n"}\n',
    '{\n  "id": "a"\n}\n{\n  "id": "b"\n}\n',
  ],
  read: rowsOf({ file: '/rows' }),
  longest: 50_000,
});

fuzz('feeds', {
  samples: [
    '<?xml version="1.0"?><rss version="2.0"><channel><title>T</title><item><guid>1</guid><title>A &amp; B</title><description><![CDATA[<p>Hi</p>]]></description><pubDate>Wed, 04 Mar 2026 14:05:00 GMT</pubDate></item></channel></rss>',
    '<!-- c --><feed xmlns="http://www.w3.org/2005/Atom"><id>f</id><title>T</title><entry><id>1</id><title>A</title><link href="https://example.com/1"/><updated>2026-03-04T14:05:00Z</updated></entry></feed>\n',
    '{"version":"https://jsonfeed.org/version/1.1","title":"T","items":[{"id":"1","content_html":"<b>Hi</b>"}]}',
  ],
  read: rowsOf({ feed: 'https://example.com/feed' }),
  longest: 50_000,
});

fuzz("a source's encoding", {
  samples: ['id,note\r\na,Caf\xE9 cr\xE8me\r\n', '\xFF\xFEi\0d\0\r\0\n\0', '\xEF\xBB\xBFid\ra\r'],
  read: (text) => expect(decode(bytesOf(text)).includes('\r')).toBe(false),
});

fuzz('numbers', {
  samples: ['1,234.50', '-1.234,5', "1'000", '12,34,567', '1e-3', '−１２', '.5'],
  read(text) {
    for (const value of Object.values(readingsOf(text) ?? {})) {
      expect(value === null || Number.isFinite(value)).toBe(true);
    }
  },
});

fuzz('dates and times', {
  samples: [
    '2026-03-04T14:05:00.123+01:00',
    'Wed, 04 Mar 2026 14:05:00 GMT',
    '4. März 2026 um 14:05 Uhr',
    'March 4th, 2026 at 2:05 p.m.',
    '13/04/26 24:00',
    '20260304T140500Z',
    '2026年3月4日',
  ],
  read(text) {
    const time = readTime(text, undefined);
    if ('code' in time) expect(time.text.isWellFormed()).toBe(true);
    else expect(new Date(time.wallMs - (time.offsetMs ?? 0)).getTime()).not.toBeNaN();
  },
});

fuzz('Link headers', {
  samples: [
    '<https://example.com/?p=1>; rel=prev, <https://example.com/?p=3>; title="a\\"b"; rel="last next"',
  ],
  read: (text) => expect(text.includes(nextLink(text) ?? '')).toBe(true),
  // Node takes no more of headers.
  longest: 16 * 1024,
});

fuzz('the words of a shell command', {
  samples: [`cat "my \\"file\\".csv" 'b c' d\\ e | jq -c '.[]' > $OUT; (x && y)`],
  read(text) {
    expect(wordsOf(text).join('').length).toBeLessThanOrEqual(text.length);
    expect(replaceWords(text, (word) => word) === text).toBe(true);
  },
});
