import { exchange, type Hop } from './exchange';
import { checkListed, FetchFailure, type Guard } from './reach';

export type GuardedFetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const maxRedirects = 5;
const redirectStatuses = [301, 302, 303, 307, 308];
// Any other header may hold a credential.
const harmlessHeaders = ['accept', 'accept-language', 'content-type', 'user-agent'];

/**
 * A fetch that goes to listed hosts only, redirects included. It never tries again, and has no time
 * limit but the caller's `signal`. The answer's body streams. It rejects with a FetchFailure.
 */
export function guardedFetch(guard: Guard): GuardedFetch {
  return async (address, init = {}) => {
    let hop = await firstHop(guard, address, init);
    for (let redirects = 0; redirects <= maxRedirects; redirects++) {
      const response = await exchange(guard, hop, init.signal ?? undefined).catch((error) => {
        throw redirects > 0 && error instanceof FetchFailure
          ? new FetchFailure(error.code, `After a redirect: ${error.message}`, true)
          : error;
      });
      const location = redirectStatuses.includes(response.status)
        ? response.headers.get('location')
        : null;
      if (location === null || init.redirect === 'manual') return response;
      await response.body?.cancel();
      const url = init.redirect === 'error' ? null : URL.parse(location, hop.url.href);
      if (!url) {
        const message = `${hop.url.host} answered with a redirect that cannot be followed.`;
        throw new FetchFailure('refused', message, true);
      }
      hop = redirected(hop, response.status, url);
    }
    const message = `Gave up after ${maxRedirects} redirects, the last to ${hop.url.host}.`;
    throw new FetchFailure('refused', message, true);
  };
}

async function firstHop(guard: Guard, address: string | URL, init: RequestInit): Promise<Hop> {
  const url = URL.parse(String(address));
  if (!url) throw new FetchFailure('refused', 'Give a whole address, as https://HOST/PATH.', false);
  checkListed(guard, url);
  const request = new Request(url, { ...init, signal: null });
  // Held whole, since a redirect may ask for it again.
  const body = request.body && Buffer.from(await request.arrayBuffer());
  return { url, method: request.method, headers: request.headers, body };
}

function redirected(hop: Hop, status: number, url: URL): Hop {
  const sameOrigin = url.origin === hop.url.origin;
  const headers = new Headers(
    [...hop.headers].filter(([name]) => sameOrigin || harmlessHeaders.includes(name)),
  );
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
  if (!becomesGet) return { ...hop, url, headers };
  headers.delete('content-type');
  return { url, method: 'GET', headers, body: null };
}
