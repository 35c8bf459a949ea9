import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { parseFeed } from 'feedsmith';
import { type Rows, SourceFault } from '../fault';
import { readTime } from '../records/read-time';
import { readItems } from './json';

type Parsed = ReturnType<typeof parseFeed<string>>;

/** The same fields, whatever the kind of feed. */
interface Entry {
  id?: string;
  title?: string;
  link?: string;
  summary?: string;
  content?: string;
  published?: string;
  updated?: string;
  categories?: (string | undefined)[];
  authors?: (string | undefined)[];
}

const root = /<(?:\w+:)?(rss|feed|RDF)[\s>]/i;

/** RSS 0.9 to 2.0, Atom or JSON Feed. */
export function readFeed(source: string, text: string): Promise<Rows> {
  requireEnd(text);
  return readItems(source, entriesOf(parse(text)).map(rowOf));
}

/** The parser forgives a missing end, and would give the entries before it as if they were all. */
function requireEnd(text: string): void {
  const name = root.exec(text.slice(0, 10_000))?.[1];
  if (!name || text.trimStart().startsWith('{')) return;
  if (new RegExp(`</(?:\\w+:)?${name}\\s*>`, 'i').test(text.slice(-10_000))) return;
  throw new SourceFault(
    'cut_short',
    `The feed breaks off before its </${name}>. See whether it is served in full.`,
  );
}

function parse(text: string): Parsed {
  try {
    return parseFeed(text);
  } catch {
    const what = /<!doctype html|<html/i.test(text.slice(0, 1000)) ? 'a web page, not' : 'not';
    throw new SourceFault(
      'unreadable',
      `It is ${what} an RSS or Atom feed. Check the address, and whether it needs a sign-in.`,
    );
  }
}

function entriesOf({ format, feed }: Parsed): Entry[] {
  switch (format) {
    case 'atom':
      return (feed.entries ?? []).map((entry) => ({
        id: entry.id,
        title: entry.title?.value,
        link: entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
        summary: entry.summary?.value,
        content: entry.content?.value,
        published: entry.published,
        updated: entry.updated,
        categories: entry.categories?.map(({ term }) => term),
        authors: entry.authors?.map(({ name }) => name),
      }));
    case 'rss':
      return (feed.items ?? []).map((item) => ({
        id: item.guid?.value,
        title: item.title,
        link: item.link,
        summary: item.description,
        content: item.content?.encoded,
        published: item.pubDate ?? item.dc?.dates?.[0],
        updated: item.atom?.updated,
        categories: item.categories?.map(({ name }) => name) ?? item.dc?.subjects,
        authors: item.authors?.map(({ name, email }) => name ?? email) ?? item.dc?.creators,
      }));
    case 'rdf':
      return (feed.items ?? []).map((item) => ({
        id: item.rdf?.about,
        title: item.title,
        link: item.link,
        summary: item.description,
        content: item.content?.encoded,
        published: item.dc?.dates?.[0],
        categories: item.dc?.subjects,
        authors: item.dc?.creators,
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        id: item.id,
        title: item.title,
        link: item.url,
        summary: item.summary,
        content: item.content_text ?? item.content_html,
        published: item.date_published,
        updated: item.date_modified,
        categories: item.tags,
        authors: item.authors?.map(({ name }) => name),
      }));
  }
}

function rowOf(entry: Entry): JsonObject {
  const { title = '', link = '', summary, content, published, updated } = entry;
  const id = entry.id || link || title;
  const [first, last] = [published ?? updated, updated ?? published];
  return {
    ...(id && { id }),
    title,
    link,
    summary: summary ?? content ?? '',
    content: content ?? summary ?? '',
    ...(first && last && { published: asInstant(first), updated: asInstant(last) }),
    categories: entry.categories?.flatMap((name) => name ?? []) ?? [],
    authors: entry.authors?.flatMap((name) => name ?? []) ?? [],
  };
}

/** One that names no zone is left for the Watch's. */
function asInstant(text: string): string {
  const time = readTime(text, undefined);
  if ('code' in time || time.offsetMs === null) return text;
  return new Date(time.wallMs - time.offsetMs).toISOString();
}
