import { isLoopback } from './door/addresses';
import { type Endpoint, parseEndpoint } from './door/hosts';

/** The proxy through which the service's own environment says to reach `target`, if any. */
export function outerProxyFor(
  env: NodeJS.ProcessEnv,
  target: Endpoint,
  secure: boolean,
): URL | null {
  const address = secure ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy || env.HTTP_PROXY;
  // Loopback would be the proxy's own machine, and not ours.
  if (!address || target.host === 'localhost' || isLoopback(target.host)) return null;
  const exceptions = (env.no_proxy || env.NO_PROXY || '').split(/[\s,]+/);
  if (exceptions.some((exception) => excepts(exception, target))) return null;
  return new URL(address.includes('://') ? address : `http://${address}`);
}

export function outerProxyHeaders(proxy: URL): Record<string, string> {
  if (!proxy.username) return {};
  const pair = `${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`;
  return { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` };
}

function excepts(exception: string, target: Endpoint): boolean {
  if (exception === '*') return true;
  const named = parseEndpoint(exception.replace(/^\*?\./, ''));
  if (!named || (named.port !== null && named.port !== target.port)) return false;
  return target.host === named.host || target.host.endsWith(`.${named.host}`);
}
