import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { type Dispatcher, request } from 'undici';
import { causeOf } from '../../gateway/models/upstream';
import { codeOf, readAll, unpack } from '../bytes';
import { SourceFault, tooManyBytes } from '../fault';
import type { Roads } from './roads';

const MOST_REDIRECTS = 5;
const MOST_WAITS = 3;
/** A mistaken Retry-After must not silence a source for good. */
const LONGEST_WAIT_MS = 86_400_000;
/** What a wait must leave of the timeout, for the request after it. */
const SPARE_MS = 500;

export interface Client {
  roads: Roads;
  /** The source's own headers go to this origin, and to no other. */
  origin: string;
  headers: Record<string, string>;
  accept: string;
  signal: AbortSignal;
  deadlineMs: number;
}

export interface Reply {
  /** After any redirects. */
  url: URL;
  status: number;
  headers: Record<string, string>;
  bytes: Buffer;
}

export class RateLimit extends SourceFault {
  constructor(readonly notBefore: string) {
    super(
      'rate_limited',
      `The server has asked not to be called before ${notBefore}. The first Round after that collects it.`,
    );
  }
}

/** A whole answer, or a 304. It waits out a Retry-After that fits in the time that is left. */
export async function getPage(
  client: Client,
  url: URL,
  conditions: Record<string, string>,
  limitBytes: number,
): Promise<Reply> {
  for (let waits = 0; ; waits++) {
    const reply = await follow(client, url, conditions, limitBytes);
    if (isWhole(reply.status) || reply.status === 304) return reply;
    const waitMs = waitOf(reply);
    if (waitMs === null) throw refusalOf(reply);
    if (waits === MOST_WAITS || Date.now() + waitMs + SPARE_MS > client.deadlineMs) {
      throw new RateLimit(new Date(Date.now() + waitMs).toISOString());
    }
    await sleep(waitMs, null, { signal: client.signal });
  }
}

/** An address that a server gave. */
export function resolveLink(link: string, base: URL): URL {
  const url = URL.parse(link, base.href);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new SourceFault(
    'down',
    `${base.host} points on to something that is not an http or https address. See what it answers.`,
  );
}

async function follow(
  client: Client,
  first: URL,
  conditions: Record<string, string>,
  limitBytes: number,
): Promise<Reply> {
  let url = first;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const reply = await send(client, url, conditions, limitBytes);
    const { location } = reply.headers;
    if (![301, 302, 303, 307, 308].includes(reply.status) || !location) return reply;
    url = resolveLink(location, url);
  }
  throw new SourceFault(
    'down',
    `${first.host} redirects more than ${MOST_REDIRECTS} times. Check the address, and whether it needs a sign-in.`,
  );
}

async function send(
  client: Client,
  url: URL,
  conditions: Record<string, string>,
  limitBytes: number,
): Promise<Reply> {
  const { statusCode: status, body, ...response } = await open(client, url, conditions);
  const headers = Object.fromEntries(
    Object.entries(response.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
  );
  try {
    if (!isWhole(status)) return { url, status, headers, bytes: Buffer.alloc(0) };
    if (Number(headers['content-length']) > limitBytes) throw tooManyBytes();
    const bytes = await unpack(
      await readAll(body, limitBytes),
      headers['content-encoding'],
      limitBytes,
    );
    return { url, status, headers, bytes };
  } catch (error) {
    if (error instanceof SourceFault) throw error;
    throw new SourceFault(
      'cut_short',
      `The answer of ${url.host} broke off before its end. See whether the server, or a proxy, cuts long answers.`,
    );
  } finally {
    body.on('error', () => null).destroy();
  }
}

async function open(
  client: Client,
  url: URL,
  conditions: Record<string, string>,
): Promise<Dispatcher.ResponseData> {
  const own = url.origin === client.origin ? client.headers : {};
  const usual = {
    accept: client.accept,
    'accept-encoding': 'gzip, br',
    'user-agent': 'Countersign',
  };
  try {
    return await request(url, {
      method: 'GET',
      headers: { ...usual, ...own, ...conditions },
      dispatcher: await client.roads.to(url),
      signal: client.signal,
      // The source's own timeout covers both.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  } catch (error) {
    if (error instanceof SourceFault) throw error;
    const cause = causeOf(error);
    const why = /^E[A-Z_]+$/.test(codeOf(cause)) ? codeOf(cause) : messageOf(cause);
    throw new SourceFault(
      'down',
      `${url.host} could not be reached (${why}). Check the address, and that its server is up.`,
    );
  }
}

/** 202 promises an answer, and 206 is part of one. */
function isWhole(status: number): boolean {
  return [200, 203, 204].includes(status);
}

/** Seconds or a date (RFC 9110, 10.2.3); or GitHub's time of reset, once its allowance is spent. */
function waitOf({ status, headers }: Reply): number | null {
  if (![403, 429, 503].includes(status)) return null;
  const after = headers['retry-after']?.trim() ?? '';
  const resetMs =
    headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : 0;
  const untilMs = after.endsWith('GMT')
    ? Date.parse(after)
    : resetMs > Date.now()
      ? resetMs
      : Number.NaN;
  const waitMs = /^\d+(?:\.\d+)?$/.test(after) ? Number(after) * 1000 : untilMs - Date.now();
  return Number.isNaN(waitMs) ? null : Math.min(Math.max(0, waitMs), LONGEST_WAIT_MS);
}

function refusalOf({ url, status }: Reply): SourceFault {
  const answered = `${url.host} answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 429)
    return new SourceFault('rate_limited', `${answered}. Run the Watch less often.`);
  if (status === 206) return new SourceFault('cut_short', `${answered}. Ask for no range.`);
  const advice = [401, 403].includes(status)
    ? 'Check the secret under `headers`'
    : status >= 400 && status < 500
      ? 'Check the address'
      : 'See whether its server is well';
  return new SourceFault('down', `${answered}. ${advice}.`);
}
