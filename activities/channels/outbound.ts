import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { endpointOf } from '../gateway/door/hosts';
import { outerProxyFor } from '../gateway/outer-proxy';

/** The road to an address: direct, or through the proxy that the service was given. Destroy it after. */
export function dispatcherTo(url: string, env: NodeJS.ProcessEnv): Dispatcher {
  const address = new URL(url);
  const proxy = outerProxyFor(env, endpointOf(address), address.protocol === 'https:');
  return proxy ? new ProxyAgent(proxy.href) : new Agent();
}
