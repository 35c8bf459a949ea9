import { gzipSync } from 'node:zlib';
import { SECRET, serve, sourceBench, window } from '@countersign/test/harness/sources';
import { limits } from '@countersign/workflows/protocol/limits';
import { expect, test } from 'vitest';
import { nextLink } from './next-link';

const fault = (code: string, words: string) => ({
  shortcoming: { code, text: expect.stringContaining(words) },
});
const idsOf = ({ rows }) => rows.map(({ data }) => data.id).join('');
const paged = (url: string, more = {}) => ({
  http: { url, items: 'body.items', next: 'body.next', ...more },
});
const headers = { Authorization: { env: 'TOKEN' } };

/** Each letter is a row, and each word a page. A page that is `null` fails. */
async function serveLetters(pages: (string | null)[], total?: number) {
  const statuses: number[] = [];
  const server = await serve((request, response) => {
    const at = Number(new URL(request.url, 'http://a').searchParams.get('page'));
    const next = at + 1 < pages.length ? `?page=${at + 1}` : null;
    const body = { items: [...(pages[at] ?? '')].map((id) => ({ id })), next, total };
    const etag = `"${pages[at]}${next}"`;
    statuses.push(pages[at] === null ? 500 : request.headers['if-none-match'] === etag ? 304 : 200);
    response.writeHead(statuses.at(-1), { etag }).end(JSON.stringify(body));
  });
  return { ...server, statuses };
}

test('each page is asked for conditionally, and a 304 gives its rows again', async () => {
  const { collect } = sourceBench();
  const pages = ['ab', 'cd', 'e'];
  const { url, statuses } = await serveLetters(pages);
  const first = await collect(paged(url));
  pages[1] = 'xyz';
  const second = await collect(paged(url), first);
  expect(await collect(paged(url), second)).toEqual(second);
  expect([idsOf(first), idsOf(second)]).toEqual(['abcde', 'abxyze']);
  expect(second.rows.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(statuses).toEqual([200, 200, 200, 304, 200, 304, 304, 304, 304]);
});

test('a full last page that gains a Link is not taken for unchanged', async () => {
  const { collect } = sourceBench();
  const pages = ['a', 'b'];
  const { url } = await serve((request, response) => {
    const at = Number(request.url.slice(1));
    if (request.headers['if-none-match']) return response.writeHead(304).end();
    const link = at + 1 < pages.length ? { link: `</${at + 1}>; rel="next"` } : {};
    response.writeHead(200, { etag: '"1"', ...link }).end(JSON.stringify([{ id: pages[at] }]));
  });
  const first = await collect({ http: { url } });
  pages.push('c');
  expect(idsOf(await collect({ http: { url } }, first))).toBe('abc');
});

test.each([
  ['<a>; rel="prev", <b,c>; title="x, rel=next"; rel="last next"', 'b,c'],
  ['<a>; REL=Next', 'a'],
  ['<a>; title="; rel=next"; rel=last', null],
])('the Link %s leads to %s', (header, next) => {
  expect(nextLink(header)).toBe(next);
});

test('a page that fails, is left out, is not followed or comes round again is missing', async () => {
  const { collect } = sourceBench();
  const failed = await collect(paged((await serveLetters(['ab', null, 'c'])).url));
  expect(failed).toMatchObject(fault('missing_page', 'Page 2: 127.0.0.1'));
  expect(idsOf(failed)).toBe('ab');
  const { url } = await serveLetters(['ab', 'c'], 5);
  expect(await collect(paged(url, { total: 'body.total' }))).toMatchObject(
    fault('missing_page', '3 rows'),
  );
  expect(await collect(paged(url, { next: 'body.nxt' }))).toMatchObject(
    fault('missing_page', '"next"'),
  );
  expect(await collect(paged(url, { next: '"?page=1"' }))).toMatchObject(
    fault('missing_page', 'circle'),
  );
  expect(await collect(paged(url, { next: '""' }))).toMatchObject({ shortcoming: null });
  expect(await collect({ http: { url } })).toMatchObject(fault('unreadable', 'Set `items`'));
  const counted = await collect(
    paged(url, { next: 'size(body.items) > 1 ? "?page=" + string(page) : ""' }),
  );
  expect(idsOf(counted)).toBe('abc');
});

test.each([
  [{ links: { next: { href: '/2' } } }, 'links.next'],
  [{ pageInfo: { hasNextPage: true } }, 'pageInfo.hasNextPage'],
  [{ totalResults: 2 }, 'totalResults'],
  [{ totalResults: 1, links: { next: null }, meta: { has_more: false } }, null],
])('with no `next`, a body that says %j has more under %s', async (more, field) => {
  const { url } = await serve((_, response) =>
    response.end(JSON.stringify({ items: [{ id: 'a' }], ...more })),
  );
  expect(await sourceBench().collect({ http: { url, items: 'body.items' } })).toMatchObject(
    field ? fault('missing_page', `"${field}"`) : { shortcoming: null },
  );
});

test('the address may use the window', async () => {
  const { url, requests } = await serve((_, response) => response.end('[]'));
  await sourceBench().collect({ http: { url: `${url}/?since=\${{ window.from }}` } });
  expect(requests[0].url).toBe(`/?since=${encodeURIComponent(window.from)}`);
});

const gzipped = { 'content-encoding': 'gzip' };
const table = `id\n${'abcdefghij\n'.repeat(100)}`;

test.each([
  ['down', '503 Service Unavailable', (response) => response.writeHead(503).end()],
  ['down', 'Check the secret', (response) => response.writeHead(401).end()],
  ['down', 'redirects more than', (response) => response.writeHead(302, { location: '/' }).end()],
  ['down', 'unasked', (response) => response.writeHead(304).end()],
  ['rate_limited', 'less often', (response) => response.writeHead(429).end()],
  [
    'cut_short',
    'broke off',
    (response) =>
      response.writeHead(200, { 'content-length': 99 }).write('id\na\n', () => response.destroy()),
  ],
  [
    'cut_short',
    'compressed',
    (response) => response.writeHead(200, gzipped).end(gzipSync(table).subarray(0, -9)),
  ],
  ['cut_short', 'JSON breaks off', (response) => response.end('[{"id":1},')],
  ['cut_short', 'empty', (response) => response.end()],
  [
    'too_large',
    '100 MB',
    (response) => response.writeHead(200, { 'content-length': limits.sourceBytes + 1 }).write('['),
  ],
  [
    'too_large',
    '100 MB',
    (response) =>
      response
        .writeHead(200, gzipped)
        .end(Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(2 ** 20, 32))))),
  ],
])('%s: %s', async (code, words, answer) => {
  const { url } = await serve((_, response) => answer(response));
  expect(await sourceBench().collect({ http: { url } })).toMatchObject({
    rows: [],
    ...fault(code, words),
  });
});

test('a server that is slow or gone is named, and only giving up the Round throws', async () => {
  const { collect } = sourceBench();
  const { url, close } = await serve((_, response) => response.write('<rss>'));
  expect(await collect({ feed: url, timeout: '100ms' })).toMatchObject(fault('timeout', '100ms'));
  await expect(collect({ feed: url }, null, AbortSignal.abort())).rejects.toThrow();
  close();
  expect(await collect({ feed: url })).toMatchObject(fault('down', 'ECONNREFUSED'));
});

test('a short Retry-After is waited out, and a long one is kept to by later Rounds', async () => {
  const { collect } = sourceBench();
  const waits = ['0', undefined, new Date(Date.now() + 3_600_000).toUTCString()];
  const { url, requests } = await serve((_, response) => {
    const wait = waits.shift();
    response.writeHead(wait ? 429 : 200, wait ? { 'retry-after': wait } : {}).end('[{"id":"a"}]');
  });
  expect(idsOf(await collect({ http: { url } }))).toBe('a');
  const limited = await collect({ http: { url } });
  expect(limited).toMatchObject(fault('rate_limited', 'not to be called before'));
  expect(await collect({ http: { url } }, limited)).toEqual(limited);
  expect(requests).toHaveLength(3);
  const passed = { ...limited, memo: { ...limited.memo, notBefore: window.from } };
  expect(idsOf(await collect({ http: { url } }, passed))).toBe('a');
});

test('a secret that the server echoes is followed, and is not stored', async () => {
  const { url, requests } = await serve((request, response) => {
    const next = request.url === '/' ? `/2?key=${SECRET}` : null;
    response
      .writeHead(200, { etag: '"1"' })
      .end(JSON.stringify({ items: [{ id: request.headers.authorization }], next }));
  });
  const collected = await sourceBench().collect(paged(url, { headers }));
  expect(requests.map((request) => [request.url, request.headers.authorization])).toEqual([
    ['/', `Bearer ${SECRET}`],
    [`/2?key=${SECRET}`, `Bearer ${SECRET}`],
  ]);
  expect(collected.rows).toHaveLength(2);
  expect(JSON.stringify(collected)).not.toContain(SECRET);
});

test('a redirect or a next page at another origin gets none of the headers', async () => {
  const { collect } = sourceBench();
  const other = await serve((_, response) => response.end('{"items":[{"id":"b"}]}'));
  const { url } = await serve((request, response) =>
    request.url === '/moved'
      ? response.writeHead(301, { location: other.url }).end()
      : response.end(JSON.stringify({ items: [{ id: 'a' }], next: other.url })),
  );
  expect(idsOf(await collect(paged(url, { headers })))).toBe('ab');
  expect(idsOf(await collect(paged(`${url}/moved`, { headers })))).toBe('b');
  expect(other.requests.map((request) => request.headers.authorization)).toEqual([
    undefined,
    undefined,
  ]);
});

test("a server cannot lead on to the service's own machine by another name", async () => {
  const other = await serve((_, response) => response.end('[]'));
  const location = other.url.replace('127.0.0.1', 'localhost');
  const { url } = await serve((_, response) => response.writeHead(302, { location }).end());
  expect(await sourceBench().collect({ http: { url } })).toMatchObject(
    fault('down', 'own machine'),
  );
  expect(other.requests).toEqual([]);
});
