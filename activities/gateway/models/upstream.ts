import type { IncomingHttpHeaders } from 'node:http';
import type { ModelApi } from '@countersign/workflows/protocol/definitions';
import { Agent, type Dispatcher, fetch, ProxyAgent, type Response } from 'undici';
import { callLimits } from '../call-limits';
import { endpointOf } from '../door/hosts';
import { outerProxyFor } from '../outer-proxy';

/** The connection to one provider, and the only place that its key is put into a request. */
export interface Upstream {
  send(call: {
    method: string;
    address: URL;
    agentHeaders: IncomingHttpHeaders;
    body: string | undefined;
    signal: AbortSignal;
  }): Promise<Response>;
  close(): Promise<void>;
}

// Any other could name another account, or change how a router in between bills the call.
const passedHeaders = [
  'accept',
  'user-agent',
  'anthropic-version',
  'anthropic-beta',
  'openai-beta',
];

// Failures to look up, connect or shake hands, or to use a proxy: the request never left.
const neverSentCodes = [
  /^(ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/,
  /^ERR_TLS_|^ERR_SSL_WRONG_VERSION_NUMBER$|CERT|^UNABLE_TO_VERIFY_/,
  /^(ERR_INVALID_URL|UND_ERR_INVALID_ARG|UND_ERR_PRX_.*)$/,
];
const neverSentMessages = /^(bad port$|Proxy response \(\d+\))/;

export function createUpstream(
  api: ModelApi,
  key: string | null,
  env: NodeJS.ProcessEnv,
): Upstream {
  let dispatcher: Dispatcher | undefined;
  return {
    send({ method, address, agentHeaders, body, signal }) {
      dispatcher ??= dispatcherFor(address, env);
      const passed = passedHeaders.flatMap((name) => {
        const value = agentHeaders[name];
        return typeof value === 'string' ? [[name, value]] : [];
      });
      const headers = {
        ...(api === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
        ...Object.fromEntries(passed),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(key !== null && keyHeader(api, key)),
        'accept-encoding': 'identity',
      };
      return fetch(address, { method, headers, body, signal, dispatcher, redirect: 'manual' });
    },
    close: async () => dispatcher?.destroy(),
  };
}

/** What lies under fetch's "fetch failed". */
export function causeOf(error: unknown): unknown {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  return cause instanceof AggregateError ? cause.errors[0] : cause;
}

export function wasNeverSent(error: unknown): boolean {
  const cause = causeOf(error);
  if (!(cause instanceof Error)) return false;
  if ('syscall' in cause && cause.syscall === 'connect') return true;
  const code = 'code' in cause ? String(cause.code) : '';
  return neverSentMessages.test(cause.message) || neverSentCodes.some((each) => each.test(code));
}

function dispatcherFor(address: URL, env: NodeJS.ProcessEnv): Dispatcher {
  const options = { headersTimeout: callLimits.silenceMs, bodyTimeout: callLimits.silenceMs };
  const proxy = outerProxyFor(env, endpointOf(address), address.protocol === 'https:');
  return proxy ? new ProxyAgent({ ...options, uri: proxy.href }) : new Agent(options);
}

function keyHeader(api: ModelApi, key: string): Record<string, string> {
  if (api === 'openai') return { authorization: `Bearer ${key}` };
  return api === 'anthropic' ? { 'x-api-key': key } : { 'x-goog-api-key': key };
}
