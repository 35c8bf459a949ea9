import {
  request as httpRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { isIP, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { outerProxyFor, outerProxyHeaders } from '../outer-proxy';
import { Refusal } from '../refusal';
import { carriesProxyPassword } from '../token';
import { inwardAddress, type Resolver } from './addresses';
import { dial, dialProxy, secure, tunnelThrough } from './dial';
import { type Endpoint, endpointOf, entryFor, isListed, parseEndpoint } from './hosts';

export interface DoorSettings {
  hosts: string[];
  token: string;
  env: NodeJS.ProcessEnv;
  resolve: Resolver;
  tell(line: string): void;
}

const hopHeaders = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

export async function tunnel(
  settings: DoorSettings,
  request: IncomingMessage,
  near: Duplex,
): Promise<void> {
  const named = parseEndpoint(request.url ?? '');
  if (!named?.port) throw new Refusal(400, 'CONNECT takes HOST:PORT.');
  const target = { host: named.host, port: named.port };
  const proxy = outerProxyFor(settings.env, target, true);
  const addresses = await admit(settings, request, target, proxy);
  const far = await (proxy ? tunnelThrough(proxy, target) : dial(target, addresses));
  if (near.destroyed) return void far.destroy();
  near.write('HTTP/1.1 200 Connection established\r\n\r\n');
  near.once('close', () => far.destroy());
  far.once('error', () => near.destroy());
  near.pipe(far).pipe(near);
}

export async function forward(
  settings: DoorSettings,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  if (!/^https?:$/.test(url.protocol)) throw new Refusal(400, 'Give an http or https address.');
  const target = endpointOf(url);
  const encrypted = url.protocol === 'https:';
  const proxy = outerProxyFor(settings.env, target, encrypted);
  const addresses = await admit(settings, request, target, proxy);
  // Proxies seldom tunnel to port 80, so plain HTTP is handed to them as it was handed to us.
  const plainProxy = encrypted ? null : proxy;
  const connect = async (): Promise<Socket> => {
    if (plainProxy) return dialProxy(plainProxy);
    const socket = await (proxy ? tunnelThrough(proxy, target) : dial(target, addresses));
    return encrypted ? secure(socket, target) : socket;
  };
  const far = await connect();
  if (request.socket.destroyed) return void far.destroy();
  response.once('close', () => far.destroy());
  const onward = httpRequest({
    method: request.method,
    path: (plainProxy ? url.origin : '') + url.pathname + url.search,
    // The Host header is ours: a shared server must not be asked for a site that is not listed.
    headers: {
      ...endToEnd(request.headers),
      ...(plainProxy && outerProxyHeaders(plainProxy)),
      host: url.host,
    },
    createConnection: () => far,
  });
  const answer = await new Promise<IncomingMessage>((resolve, reject) =>
    request.pipe(onward.on('response', resolve).on('error', reject)),
  );
  const { 'transfer-encoding': _framing, ...headers } = endToEnd(answer.headers);
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, headers));
}

/** The addresses at which `target` may be reached, or a Refusal. */
async function admit(
  { hosts, token, resolve }: DoorSettings,
  request: IncomingMessage,
  target: Endpoint,
  proxy: URL | null,
): Promise<string[]> {
  if (!carriesProxyPassword(request, token)) {
    throw new Refusal(407, 'Use the proxy address in HTTPS_PROXY, with its name and password.');
  }
  const entry = entryFor(target);
  if (!isListed(hosts, target)) {
    const advice = `To allow it, list ${entry} under workspace.network in the Goal.`;
    throw new Refusal(403, `Refused a connection to ${entry}. ${advice}`);
  }
  if (isIP(target.host)) return [target.host];
  // Behind a proxy, outside names often resolve only there.
  const addresses = await resolve(target.host).catch((error) =>
    proxy ? [] : Promise.reject(error),
  );
  if (addresses.length === 0 && !proxy) throw new Error('it has no address');
  const inward = inwardAddress(hosts, target, addresses);
  if (inward === undefined) return addresses;
  throw new Refusal(
    403,
    `Refused a connection to ${entry}: it resolves to ${inward}, an address of this machine or ` +
      'of its cloud. If that is meant, list the address too under workspace.network in the Goal.',
  );
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !hopHeaders.test(name)));
}
