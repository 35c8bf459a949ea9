import { identify } from './identify';
import { publicUrl, service } from './service';
import type { Context } from './trpc';

/** Throws `forbidden` when another origin's page sent the request with our cookie. */
export async function contextOf(request: Request, responseHeaders: Headers): Promise<Context> {
  return {
    db: service().db,
    actor: await identify(request.headers),
    publicUrl: await publicUrl(),
    requestHeaders: request.headers,
    responseHeaders,
  };
}
