import type { IncomingMessage } from 'node:http';
import type { Database } from '@countersign/prisma/client';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Response } from 'undici';
import { holdsLease } from '../../budgets/reservations';
import { digestOfBytes } from '../../ledger/digest';
import { isJson, type Json } from '../formats/format';
import { Refusal } from '../refusal';
import { carriesKey } from '../token';
import { turnIsOver } from './account';
import { describeFailure, type Failure, refusalFor, unreachable } from './failures';
import { type CallContext, makeMeteredCall } from './metered-call';
import { readBody } from './read-body';
import { type Caller, readFailure, relay } from './relay';
import { findRoute } from './routes';
import type { Upstream } from './upstream';

export interface ProxyContext extends CallContext {
  db: Database;
  token: string;
  upstream: Upstream;
  /** The session has closed, and its calls have had their time to finish. */
  cutOff: AbortSignal;
  onToolList(digest: Digest): void;
}

export interface Exchange extends Caller {
  request: IncomingMessage;
  url: URL;
  hold(bytes: number): boolean;
}

/** Answers one request to the model proxy, or throws a Refusal. */
export async function serveCall(context: ProxyContext, exchange: Exchange): Promise<void> {
  const { request, response, url, gone } = exchange;
  const { provider } = context.access;
  const route = findRoute(provider, request.method, url);
  if (!route) {
    const asked = `${request.method} ${url.pathname}`;
    const passed = `calls for a reply, token counts and model lists, in the ${provider.api} API`;
    throw new Refusal(404, `Countersign does not pass on ${asked}. It passes on ${passed}.`);
  }
  if (!carriesKey(request, url, context.token)) {
    throw new Refusal(401, "A model call came without this turn's key, COUNTERSIGN_TURN_TOKEN.");
  }
  const { format, method, metered } = route;
  const body = format ? await readBody(request, exchange.hold) : null;
  // What goes out is what we parsed, so the provider cannot read the request another way.
  const send = (model: string | null, json: Json | null): Promise<Response> => {
    if (metered && json) context.onToolList(toolListOf(json));
    return context.upstream.send({
      method,
      address: route.addressFor(model),
      agentHeaders: request.headers,
      body: json ? JSON.stringify(json) : undefined,
      signal: metered ? context.cutOff : gone,
    });
  };

  let failure: Failure | null;
  if (metered && format && body) {
    const named = route.model ?? body.model;
    failure = await makeMeteredCall(context, { response, gone, format, body, named, send });
  } else {
    // Counting is free, but could still make the provider fetch an address.
    for (const counted of [body, body?.generateContentRequest, body?.generate_content_request]) {
      if (isJson(counted)) format?.read(counted);
    }
    failure = await makeFreeCall(context, exchange, () => send(null, body));
  }
  if (!failure) return;
  const refusal = refusalFor(provider, failure);
  if (refusal) throw refusal;
  if (metered) context.tell(describeFailure(provider, failure));
  response.writeHead(failure.status, failure.headers).end(failure.text);
}

/** Every API calls it `tools`, but for the older form of chat completions. */
function toolListOf(body: Json): Digest {
  return digestOfBytes(JSON.stringify(body.tools ?? body.functions ?? []));
}

async function makeFreeCall(
  { db, access, key }: ProxyContext,
  caller: Caller,
  send: () => Promise<Response>,
): Promise<Failure | null> {
  if (!(await holdsLease(db, access.lease))) throw turnIsOver();
  try {
    const reply = await send();
    if (!reply.ok) return readFailure(reply, key);
    const finish = await relay(reply, caller, key, () => 'pass');
    finish();
    return null;
  } catch (error) {
    throw unreachable(access.provider, error);
  }
}
