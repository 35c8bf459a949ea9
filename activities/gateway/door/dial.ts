import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { outerProxyHeaders } from '../outer-proxy';
import { authorityOf, type Endpoint, endpointOf } from './hosts';

const connectTimeoutMs = 30_000;

/** Connects to the addresses that were checked. Asking again could get another answer. */
export function dial(target: Endpoint, addresses: string[]): Promise<Socket> {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    ...target,
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 2000,
    lookup: (_name, _options, answer) => process.nextTick(answer, null, found),
  });
  return ready(socket, 'connect');
}

export async function dialProxy(proxy: URL): Promise<Socket> {
  const endpoint = endpointOf(proxy);
  const socket = await ready(connect(endpoint), 'connect');
  return proxy.protocol === 'https:' ? secure(socket, endpoint) : socket;
}

/** By name, since that is what an organization's proxy judges. */
export async function tunnelThrough(proxy: URL, target: Endpoint): Promise<Socket> {
  const socket = await dialProxy(proxy);
  const path = authorityOf(target);
  const headers = { host: path, ...outerProxyHeaders(proxy) };
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => {
      socket.destroy();
      reject(error);
    };
    const timer = setTimeout(fail, connectTimeoutMs, new Error('the proxy did not answer'));
    httpRequest({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('close', () => clearTimeout(timer))
      .on('error', fail)
      .on('connect', ({ statusCode }: IncomingMessage, _socket: Socket, head: Buffer) => {
        if (statusCode !== 200) return fail(new Error(`the proxy answered ${statusCode}`));
        if (head.length > 0) socket.unshift(head);
        resolve(socket);
      })
      .end();
  });
}

export function secure(socket: Socket, { host }: Endpoint): Promise<Socket> {
  const servername = isIP(host) ? undefined : host;
  return ready(connectTls({ socket, host, servername }), 'secureConnect');
}

async function ready(socket: Socket, event: string): Promise<Socket> {
  socket.on('error', () => socket.destroy());
  const timer = setTimeout(() => socket.destroy(new Error('it did not answer')), connectTimeoutMs);
  await once(socket, event).finally(() => clearTimeout(timer));
  return socket;
}
