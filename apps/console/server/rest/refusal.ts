import { getTRPCErrorFromUnknown, getTRPCErrorShape } from '@trpc/server';
import { appRouter } from '../router';
import { service } from '../service';
import { withStatus } from '../trpc';

export function refusal(cause: unknown, path: string, headers: Headers): Response {
  const error = getTRPCErrorFromUnknown(withStatus(cause));
  if (error.code === 'INTERNAL_SERVER_ERROR')
    service().log.error({ err: error.cause ?? error, path });
  const { message, data } = getTRPCErrorShape({
    config: appRouter._def._config,
    error,
    type: 'unknown',
    path,
    input: undefined,
    ctx: undefined,
  });
  if (data.httpStatus === 401) headers.set('www-authenticate', 'Bearer');
  const body = { error: { code: data.reason, message } };
  return Response.json(body, { status: data.httpStatus, headers });
}
