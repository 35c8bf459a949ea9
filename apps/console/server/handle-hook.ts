import { receiveHook } from '@countersign/activities/hooks/receive-hook';
import { refusal } from './rest/refusal';
import { service } from './service';

const retrySeconds = '30';

/** A webhook's signature is all its identity, so no cookie or token is looked at. */
export async function handleHook(request: Request, path: string[]): Promise<Response> {
  const headers = new Headers({ 'cache-control': 'no-store' });
  try {
    return Response.json(await receiveHook(service().db, path, request), { headers });
  } catch (error) {
    const response = refusal(error, 'hooks', headers);
    response.headers.delete('www-authenticate');
    if ([429, 503].includes(response.status)) response.headers.set('retry-after', retrySeconds);
    return response;
  }
}
