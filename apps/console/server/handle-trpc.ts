import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { identify } from './identify';
import { appRouter } from './router';
import { service } from './service';

// An upload travels as base64. Someone who is not signed in has only a code to send.
const signedInBodyBytes = Math.ceil(limits.artifactBytes * 1.4);
const anonymousBodyBytes = 2 * limits.definitionFileBytes;

export async function handleTrpc(request: Request): Promise<Response> {
  const { db, publicUrl, log } = service();
  const actor = identify(request.headers);
  const known = await actor.catch(() => null);
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req: bounded(request, known ? signedInBodyBytes : anonymousBodyBytes),
    router: appRouter,
    createContext: async ({ resHeaders }) => ({
      db,
      publicUrl,
      actor: await actor,
      requestHeaders: request.headers,
      responseHeaders: resHeaders,
    }),
    responseMeta: () => ({ headers: { 'cache-control': 'no-store' } }),
    onError({ error, path }) {
      if (error.code === 'INTERNAL_SERVER_ERROR') log.error({ err: error.cause ?? error, path });
    },
  });
}

function bounded(request: Request, mostBytes: number): Request {
  if (!request.body) return request;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes <= mostBytes) return controller.enqueue(chunk);
      const message = `The request is over the limit of ${Math.round(mostBytes / 2 ** 20)} MB.`;
      controller.error(new CountersignError('too_large', message));
    },
  });
  const { method, headers, signal } = request;
  const init = { method, headers, signal, body: request.body.pipeThrough(counter), duplex: 'half' };
  return new Request(request.url, init);
}
