import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type ListenOptions, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SandboxRequest } from './sandbox';

type Accept = NonNullable<SandboxRequest['accept']>;

const mostConnections = 512;
/** A socket's whole path must fit in about 100 bytes. */
const longestTemporaryFolder = 60;

export async function listenOnSocket(
  accept: Accept,
): Promise<{ path: string; close(): Promise<void> }> {
  const parent = Buffer.byteLength(tmpdir()) > longestTemporaryFolder ? '/tmp' : tmpdir();
  const folder = await mkdtemp(join(parent, 'countersign-'));
  const path = join(folder, 'gateway');
  const listener = await listen({ path }, accept);
  return {
    path,
    async close() {
      await listener.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** With no `accept` the port is still held, so that nothing else answers there. */
export async function listenOnLoopback(
  accept: Accept = (socket) => socket.destroy(),
): Promise<{ port: number; close(): Promise<void> }> {
  const { server, close } = await listen({ host: '127.0.0.1', port: 0 }, accept);
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('No port was given to us.');
  return { port: address.port, close };
}

export async function freePort(): Promise<number> {
  const { port, close } = await listenOnLoopback();
  await close();
  return port;
}

async function listen(
  where: ListenOptions,
  accept: Accept,
): Promise<{ server: Server; close(): Promise<void> }> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
    accept(socket);
  });
  server.maxConnections = mostConnections;
  await once(server.listen(where), 'listening');
  return {
    server,
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
