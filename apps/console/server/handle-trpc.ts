import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { bounded } from './bounded-body';
import { contextOf } from './context';
import { appRouter } from './router';
import { service } from './service';
import { withStatus } from './trpc';

export async function handleTrpc(request: Request): Promise<Response> {
  const context = contextOf(request, new Headers());
  const known = await context.catch(() => null);
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req: bounded(request, Boolean(known?.actor)),
    router: appRouter,
    createContext: ({ resHeaders }) =>
      context.then(
        (made) => ({ ...made, responseHeaders: resHeaders }),
        (error: unknown) => Promise.reject(withStatus(error)),
      ),
    responseMeta: () => ({ headers: { 'cache-control': 'no-store' } }),
    onError({ error, path }) {
      if (error.code !== 'INTERNAL_SERVER_ERROR') return;
      service().log.error({ err: error.cause ?? error, path });
    },
  });
}
