import { isIP, type LookupFunction } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import { dispatcherTo } from '../../channels/outbound';
import { inwardAddress, resolveName } from '../../gateway/door/addresses';
import { endpointOf } from '../../gateway/door/hosts';
import { outerProxyFor } from '../../gateway/outer-proxy';
import { SourceFault } from '../fault';

/** The connections of one collection. */
export interface Roads {
  to(url: URL): Promise<Dispatcher>;
  close(): Promise<unknown>;
}

/** An admin named the first host, so it may lie anywhere. One that its server names may not. */
export function openRoads(first: URL, env: NodeJS.ProcessEnv): Roads {
  const roads = new Map<string, Dispatcher>();
  return {
    async to(url) {
      const isOwn = url.hostname === first.hostname;
      const road =
        roads.get(url.origin) ?? (isOwn ? dispatcherTo(url.href, env) : await outward(url, env));
      roads.set(url.origin, road);
      return road;
    },
    close: () => Promise.all([...roads.values()].map((road) => road.destroy())),
  };
}

async function outward(url: URL, env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const endpoint = endpointOf(url);
  const isProxied = Boolean(outerProxyFor(env, endpoint, url.protocol === 'https:'));
  const named = isIP(endpoint.host) === 0;
  const addresses = named ? (isProxied ? [] : await resolveName(endpoint.host)) : [endpoint.host];
  if (endpoint.host === 'localhost' || inwardAddress([], endpoint, addresses)) {
    const text = `It points on to ${url.origin}, which is the service's own machine or a link-local address. If that is meant, give that address as the source's.`;
    throw new SourceFault('down', text);
  }
  return isProxied
    ? dispatcherTo(url.href, env)
    : new Agent({ connect: { lookup: pinnedTo(addresses) } });
}

/** A second look-up could give another answer than the one that was checked. */
function pinnedTo(addresses: string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_, options, answer) =>
    answer(null, options.all ? all : (all[0]?.address ?? ''), all[0]?.family);
}
