import type { AppRouter } from '@countersign/console/server/router';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import { z } from 'zod';
import { type Endpoint, findEndpoint } from './endpoint';

export type Api = TRPCClient<AppRouter>;

const requestTimeoutMs = 120_000;

/** The service that the environment names, or else the data folder's own. */
export async function connect(): Promise<Api> {
  return apiAt(await findEndpoint());
}

export function apiAt(endpoint: Endpoint): Api {
  return createTRPCClient<AppRouter>({
    links: [
      httpLink({
        url: `${endpoint.url}/api/trpc`,
        headers: headersFor(endpoint),
        fetch: (url, request) => send(endpoint, url, request),
      }),
    ],
  });
}

export function headersFor(endpoint: Endpoint): Record<string, string> {
  return endpoint.token === null ? {} : { authorization: `Bearer ${endpoint.token}` };
}

/** What the client threw, as the `CountersignError` that it wraps, if there is one. */
export function unwrap(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof CountersignError ? error.cause : error;
}

const Refusal = z.object({
  error: z.object({
    message: z.string(),
    data: z.object({
      code: z.string().optional(),
      reason: z
        .enum([
          'invalid',
          'unauthenticated',
          'forbidden',
          'not_found',
          'conflict',
          'refused',
          'too_large',
          'too_many',
          'unavailable',
        ])
        .nullish()
        .catch(null),
    }),
  }),
});

async function send(
  endpoint: Endpoint,
  url: RequestInfo | URL,
  request: RequestInit | undefined,
): Promise<Response> {
  const { status, body } = await exchange(endpoint, url, request);
  if (status === 200 && typeof body === 'object' && body !== null) return Response.json(body);
  const refusal = Refusal.safeParse(body);
  if (!refusal.success) {
    throw new CountersignError(
      status === 413 ? 'too_large' : 'unavailable',
      `${endpoint.url} answered HTTP ${status}, and not as Countersign does. ${endpoint.ifDown}`,
    );
  }
  const { message, data } = refusal.data.error;
  if (data.reason === 'unauthenticated' && endpoint.token !== null) {
    throw new CountersignError(
      'unauthenticated',
      `${endpoint.url} did not accept the token. ${endpoint.ifRefused}`,
    );
  }
  const fallback = data.code === 'BAD_REQUEST' ? 'invalid' : 'unavailable';
  throw new CountersignError(data.reason ?? fallback, message);
}

async function exchange(
  endpoint: Endpoint,
  url: RequestInfo | URL,
  request: RequestInit | undefined,
): Promise<{ status: number; body: unknown }> {
  const timeout = AbortSignal.timeout(requestTimeoutMs);
  try {
    const response = await fetch(url, {
      ...request,
      // A redirect would carry a vote or a sign-in code to a place that nobody named.
      redirect: 'manual',
      signal: request?.signal ? AbortSignal.any([request.signal, timeout]) : timeout,
    });
    return { status: response.status, body: await response.json().catch(() => null) };
  } catch (error) {
    const why = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new CountersignError(
      'unavailable',
      `Countersign does not answer at ${endpoint.url}${why ? ` (${why})` : ''}. ${endpoint.ifDown}`,
    );
  }
}
