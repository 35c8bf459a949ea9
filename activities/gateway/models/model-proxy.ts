import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Database } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { ModelApi, Provider } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { currentTrace } from '../../monitoring/observe';
import type { Secrets } from '../../secrets/secrets';
import type { Log } from '../../service/log';
import { callLimits } from '../call-limits';
import type { ModelAccess } from '../gateway';
import { errorBody, Refusal } from '../refusal';
import { createAccount } from './account';
import { type Exchange, type ProxyContext, serveCall } from './serve-call';
import { createUpstream } from './upstream';

export interface ModelProxy {
  serve(request: IncomingMessage, response: ServerResponse, url: URL): void;
  /** Resolves once every reservation is settled. */
  close(): Promise<void>;
}

interface ModelProxySettings {
  db: Database;
  secrets: Secrets;
  log: Log;
  env: NodeJS.ProcessEnv;
  access: ModelAccess;
  token: string;
  tell(line: string): void;
  onExhausted?(shortfall: Shortfall): void;
  onToolList(digest: Digest): void;
}

export async function createModelProxy(settings: ModelProxySettings): Promise<ModelProxy> {
  const { secrets, log, access, tell } = settings;
  const { provider } = access;
  const key = await resolveKey(provider, secrets);
  const calls = new Map<AbortController, Promise<void>>();
  const cutOff = new AbortController();
  const context: ProxyContext = {
    ...settings,
    key,
    trace: currentTrace(),
    account: createAccount(settings),
    upstream: createUpstream(provider.api, key, settings.env),
    cutOff: cutOff.signal,
    storedTokens: new Map(),
    learnedLimits: new Map(),
  };
  let heldBytes = 0;
  let lastTold = '';

  function fail({ response, gone }: Exchange, error: unknown): void {
    if (gone.aborted) return;
    if (!(error instanceof Refusal)) log.error({ err: error }, 'A model call failed');
    const { status, message } = error instanceof Refusal ? error : ourFault();
    // Agent programs probe for routes that they can do without, and repeat what was refused.
    if (status !== 404 && message !== lastTold) tell(message);
    lastTold = message;
    refuse(response, provider.api, new Refusal(status, secrets.scrub(message)));
  }

  return {
    serve(request, response, url) {
      if (calls.size >= callLimits.callsAtOnce) return refuse(response, provider.api, tooMany());
      const hangUp = new AbortController();
      response.once('close', () => hangUp.abort());
      let ownBytes = 0;
      const hold = (bytes: number): boolean => {
        ownBytes += bytes;
        heldBytes += bytes;
        return heldBytes <= callLimits.heldRequestBytes;
      };
      const exchange = { request, response, url, hold, gone: hangUp.signal };
      const call = serveCall(context, exchange).catch((error) => fail(exchange, error));
      const release = (): void => {
        heldBytes -= ownBytes;
        calls.delete(hangUp);
      };
      calls.set(hangUp, call.then(release, release));
    },
    async close() {
      for (const hangUp of calls.keys()) hangUp.abort();
      // A call that was sent will be billed, and a short wait gets its real cost.
      const timer = setTimeout(() => cutOff.abort(), callLimits.closeGraceMs);
      await Promise.all(calls.values());
      clearTimeout(timer);
      await context.upstream.close();
    },
  };
}

export function refuse(response: ServerResponse, api: ModelApi, refusal: Refusal): void {
  // A reply that breaks off must not look whole.
  if (response.headersSent) return void response.destroy();
  const retry = refusal.status === 429 || refusal.status >= 500;
  response.req.resume();
  response
    .writeHead(refusal.status, { 'content-type': 'application/json', 'x-should-retry': `${retry}` })
    .end(JSON.stringify(errorBody(api, refusal)));
}

async function resolveKey(provider: Provider, secrets: Secrets): Promise<string | null> {
  if (!provider.key) return null;
  const key = await secrets.resolve(provider.key, `The provider "${provider.name}"`);
  if (/^[\x20-\x7e]+$/.test(key)) return key;
  throw new CountersignError(
    'refused',
    `The key of the provider "${provider.name}" has several lines, or characters that no key has. ` +
      'Keep only the key itself in its file or variable.',
  );
}

function tooMany(): Refusal {
  return new Refusal(429, `${callLimits.callsAtOnce} calls are under way. Wait for one to end.`);
}

function ourFault(): Refusal {
  return new Refusal(503, "Countersign could not handle a model call. See the worker's log.");
}
