/** The request header in which the proxy passes the path that was asked for. */
export const PATH_HEADER = 'x-countersign-path';

const OWN_ORIGIN = 'http://console.invalid';

/** The path to go on to after sign-in; `null` unless it is one of this console's pages. */
export function ownPath(next: string | null): string | null {
  if (!next?.startsWith('/') || !URL.canParse(next, OWN_ORIGIN)) return null;
  const url = new URL(next, OWN_ORIGIN);
  // Dots can leave two slashes in front, as in `/.//host`, which a browser reads as another site.
  if (url.origin !== OWN_ORIGIN || /^\/(?:\/|sign-in|api\/)/.test(url.pathname)) return null;
  return url.pathname + url.search + url.hash;
}

export function signInPath(next: string): string {
  return next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
}
