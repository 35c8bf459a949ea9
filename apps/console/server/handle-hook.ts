import { receiveHook } from '@countersign/activities/hooks/receive-hook';
import { refusal } from './rest/refusal';
import { service } from './service';

const retrySeconds = '30';
// The most that GitHub sends.
const mostDiscardedBytes = 25 * 2 ** 20;

/** A webhook's signature is all its identity, so no cookie or token is looked at. */
export async function handleHook(request: Request, path: string[]): Promise<Response> {
  const headers = new Headers({ 'cache-control': 'no-store' });
  try {
    return Response.json(await receiveHook(service().db, path, request), { headers });
  } catch (error) {
    void discard(request).catch(() => {});
    const response = refusal(error, 'hooks', headers);
    response.headers.delete('www-authenticate');
    if ([429, 503].includes(response.status)) response.headers.set('retry-after', retrySeconds);
    return response;
  }
}

/** A body that is left half read blocks its connection, and so the sender's next webhook. */
async function discard({ body }: Request): Promise<void> {
  const reader = body?.getReader();
  let bytes = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    bytes += read.value.length;
    if (bytes > mostDiscardedBytes) return reader?.cancel();
  }
}
