import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { request } from '@octokit/request';
import { fetch, type RequestInit, type Response } from 'undici';
import { z } from 'zod';
import { dispatcherTo } from '../../channels/outbound';
import type { Answer } from './rate-limit';

export interface Account {
  /** The connection's name, its API's address and its token. */
  connection: string;
  url: string;
  token: string;
  env: NodeJS.ProcessEnv;
}

export interface Call {
  /** Completes "GitHub would not …". */
  doing: string;
  /** As in GitHub's reference: `GET /repos/{owner}/{repo}/pulls`. */
  route: string;
  parameters: Record<string, unknown>;
  etag?: string | null;
}

const timeoutMs = 30_000;
const mostRedirects = 3;

const Refusal = z.object({
  response: z.object({
    status: z.number(),
    headers: z.record(z.string(), z.string()),
    data: z.unknown(),
  }),
});

/** One request, sent once. Any status is an answer; only silence throws. */
export async function send(account: Account, call: Call, signal?: AbortSignal): Promise<Answer> {
  const { url, token, env } = account;
  const dispatcher = dispatcherTo(url, env);
  try {
    return await request(call.route, {
      ...call.parameters,
      baseUrl: url.replace(/\/+$/, ''),
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${token}`,
        'user-agent': 'countersign',
        'x-github-api-version': '2022-11-28',
        ...(call.etag && { 'if-none-match': call.etag }),
      },
      request: {
        fetch: (to: string, init: RequestInit) => fetchWithin(url, to, { ...init, dispatcher }),
        signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
      },
    });
  } catch (error) {
    const refusal = Refusal.safeParse(error).data;
    if (refusal) return refusal.response;
    // With no `cause`, which holds the request and so the token.
    const message = `GitHub at ${url} did not answer when asked to ${call.doing}: ${messageOf(error)}. Check the connection's url and the network.`;
    throw new CountersignError('unavailable', message);
  } finally {
    await dispatcher.destroy();
  }
}

/** A renamed repository redirects within the API. The token follows nowhere else. */
async function fetchWithin(api: string, first: string, init: RequestInit): Promise<Response> {
  let url = first;
  for (let redirects = 0; ; redirects += 1) {
    const response = await fetch(url, { ...init, redirect: 'manual' });
    const repeatable = init.method === 'GET' ? [301, 302, 307, 308] : [307, 308];
    const location = repeatable.includes(response.status) && response.headers.get('location');
    const next = location ? URL.parse(location, url) : null;
    if (next?.origin !== new URL(api).origin || redirects === mostRedirects) return response;
    await response.body?.cancel();
    url = next.href;
  }
}
