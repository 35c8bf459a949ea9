import { limits } from '@countersign/workflows/protocol/limits';
import type { Shortcoming } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import { plural } from '@countersign/workflows/rules/wording';
import { digestOfBytes } from '../../ledger/digest';
import {
  type Collection,
  type CollectTools,
  type Gathered,
  resolveSettings,
  type Settings,
} from '../collection';
import {
  MOST_ROWS,
  noRows,
  type Rows,
  SourceFault,
  shortcomingOf,
  tooManyBytes,
  tooManyRows,
} from '../fault';
import { textOfBytes } from '../read-rows';
import { fillWindow } from '../window';
import { type Client, getPage, RateLimit, type Reply, resolveLink } from './get-page';
import { emptyMemo, type KnownPage, type Memo, memoOf } from './memo';
import { nextLink } from './next-link';
import { type Page, readPage } from './read-page';
import { openRoads } from './roads';

const MOST_PAGES = 1000;

const accepts = {
  feed: 'application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.8',
  http: 'application/json, */*;q=0.8',
};

type Request = Pick<NonNullable<Source['http']>, 'url' | 'headers'>;

/** A walk over the pages, and what it has found so far. */
interface Walk extends Collection {
  client: Client;
  hide: Settings['hide'];
  known: KnownPage[];
  found: Rows & { memo: Memo; modifiedAt: string | null };
  pages: number;
  sizeBytes: number;
  total: number;
}

/** A feed, or every page of an API. With a shortcoming, the pages before it. */
export async function collectPages(
  { secrets, env }: CollectTools,
  collection: Collection,
  request: Request,
): Promise<Gathered> {
  const { source, window, previous, signal, deadlineMs } = collection;
  const { pages: known, notBefore } = memoOf(source, previous);
  const found = { ...noRows(null), memo: emptyMemo(source), modifiedAt: null };
  const { values, hide } = await resolveSettings(secrets, collection, request.headers);
  const first = new URL(fillWindow(request.url, window, encodeURIComponent));
  const headers = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const [roads, accept] = [openRoads(first, env), accepts[source.feed ? 'feed' : 'http']];
  const client = { roads, origin: first.origin, headers, accept, signal, deadlineMs };
  const walk: Walk = {
    ...collection,
    client,
    hide,
    known,
    found,
    pages: 0,
    sizeBytes: 0,
    total: 0,
  };
  try {
    if (notBefore && Date.now() < Date.parse(notBefore)) throw new RateLimit(notBefore);
    await walkFrom(walk, first);
  } catch (error) {
    if (error instanceof RateLimit) found.memo.notBefore = error.notBefore;
    found.shortcoming = atPage(walk.pages, shortcomingOf(error, source, signal));
  } finally {
    await roads.close();
  }
  return found.shortcoming?.code === 'too_large' ? noRows(found.shortcoming) : found;
}

async function walkFrom(walk: Walk, first: URL): Promise<void> {
  const visited = new Set<string>();
  for (let url: URL | null = first; url; url = await visit(walk, url)) {
    walk.pages += 1;
    if (visited.has(url.href)) {
      throw new SourceFault(
        'missing_page',
        'Its address is that of an earlier page, so the pages go round in a circle. Check `next`.',
      );
    }
    if (walk.pages > MOST_PAGES) {
      throw new SourceFault(
        'too_large',
        `It has more pages than the limit of ${MOST_PAGES}. Ask for larger pages, or only for the window.`,
      );
    }
    visited.add(url.href);
  }
  const count = countOf(walk.found);
  if (count >= walk.total) return;
  const text = `Its pages hold ${plural(count, 'row')}, and its \`total\` is ${walk.total}. Check \`next\`, and whether the list changed while it was read.`;
  walk.found.shortcoming = { code: 'missing_page', text };
}

/** Adds one page, and gives the address of the next. */
async function visit(walk: Walk, url: URL): Promise<URL | null> {
  const { found, hide } = walk;
  const key = digestOfBytes(url.href);
  const known = knownPage(walk, key);
  const reply = await getPage(
    walk.client,
    url,
    conditionsOf(known),
    limits.sourceBytes - walk.sizeBytes,
  );
  const same = reply.status === 304 ? known : undefined;
  const page = same ? pageAgain(walk, same, reply) : await pageOf(walk, reply);
  const { etag = same?.etag ?? null, 'last-modified': lastModified = same?.lastModified ?? null } =
    reply.headers;
  const sizeBytes = same?.sizeBytes ?? reply.bytes.length;
  const entry = {
    key,
    etag,
    lastModified,
    sizeBytes,
    start: found.rows.length,
    count: page.rows.length,
    next: page.next,
    total: page.total,
  };
  add(walk, page, sizeBytes);
  if (page.shortcoming) throw new SourceFault(page.shortcoming.code, page.shortcoming.text);
  const holdsSecret = hide(JSON.stringify(entry)).includes('[secret]');
  if ((etag || lastModified) && page.unreadable.length === 0 && !holdsSecret)
    found.memo.pages.push(entry);
  const modifiedAt = new Date(lastModified ?? '').toJSON() ?? null;
  if (modifiedAt && modifiedAt > (found.modifiedAt ?? '')) found.modifiedAt = modifiedAt;
  return page.next === null ? null : resolveLink(page.next, reply.url);
}

/** A validator covers the body. So a full last page may be unchanged, and yet have gained a Link. */
function knownPage({ known, source }: Walk, key: string): KnownPage | undefined {
  const page = known.find((each) => each.key === key);
  const isFullAndLast =
    page?.next === null && page.start > 0 && page.count >= (known[0]?.count ?? 0);
  return isFullAndLast && source.http?.next === undefined ? undefined : page;
}

function conditionsOf(known: KnownPage | undefined): Record<string, string> {
  return {
    ...(known?.etag && { 'if-none-match': known.etag }),
    ...(known?.lastModified && { 'if-modified-since': known.lastModified }),
  };
}

async function pageOf(
  { source, ruleNames, hide, pages }: Walk,
  { url, status, headers, bytes }: Reply,
): Promise<Page> {
  if (status === 304) {
    throw new SourceFault(
      'down',
      `${url.host} answered 304 Not Modified, unasked. Remove any If- header under \`headers\`.`,
    );
  }
  if (status === 204) return { ...noRows(null), next: null, total: null };
  const charset = /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1];
  const text = textOfBytes(bytes, source.encoding ?? charset);
  const page = await readPage(source, { text: hide(text), headers, page: pages }, ruleNames);
  // The next page's address may hold the secret, and it is followed as it was given.
  return page.next?.includes('[secret]')
    ? { ...page, next: (await readPage(source, { text, headers, page: pages }, ruleNames)).next }
    : page;
}

function pageAgain(
  { previous, source }: Walk,
  { start, count, next, total }: KnownPage,
  { headers }: Reply,
): Page {
  const rows = previous?.rows.slice(start, start + count) ?? [];
  const isRelinked = source.http && source.http.next === undefined && headers.link !== undefined;
  const table = previous?.table ?? false;
  return {
    ...noRows(null),
    rows: table ? rows : rows.map(({ data }, at) => ({ line: at + 1, data })),
    table,
    next: isRelinked ? nextLink(headers.link) : next,
    total,
  };
}

/** Items are numbered through all the pages. A table's rows keep their lines. */
function add(walk: Walk, page: Page, sizeBytes: number): void {
  const { found } = walk;
  const before = page.table ? 0 : countOf(found);
  for (const row of page.rows) found.rows.push({ ...row, line: before + row.line });
  for (const row of page.unreadable) found.unreadable.push({ ...row, line: before + row.line });
  found.table ||= page.table;
  walk.sizeBytes += sizeBytes;
  walk.total = Math.max(walk.total, page.total ?? 0);
  if (walk.sizeBytes > limits.sourceBytes) throw tooManyBytes();
  if (countOf(found) > MOST_ROWS) throw tooManyRows();
}

function countOf({ rows, unreadable }: Rows): number {
  return rows.length + unreadable.length;
}

function atPage(page: number, { code, text }: Shortcoming): Shortcoming {
  if (page <= 1 || code === 'too_large') return { code, text };
  return { code: code === 'down' ? 'missing_page' : code, text: `Page ${page}: ${text}` };
}
