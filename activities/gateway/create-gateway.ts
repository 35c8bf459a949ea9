import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Database } from '@countersign/prisma/client';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Kernel } from '../kernel/kernel';
import type { Secrets } from '../secrets/secrets';
import type { Log } from '../service/log';
import { type Resolver, resolveName } from './door/addresses';
import { createDoor, doorEnv } from './door/door';
import { fetchThrough } from './fetch-through';
import type { Gateway, Session, SessionRequest } from './gateway';
import { createMcpEndpoint, type McpEndpoint, mcpPath } from './mcp/endpoint';
import { turnIsOver } from './models/account';
import { createModelProxy, refuse } from './models/model-proxy';
import { Refusal } from './refusal';
import { newToken } from './token';

export interface GatewayDependencies {
  db: Database;
  secrets: Secrets;
  log: Log;
  /** The service's own, for HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  env: NodeJS.ProcessEnv;
  /** Left out, names are looked up as the system does. */
  resolve?: Resolver;
}

const connectionsAtOnce = 512;
const lineCharacters = 400;

export function createGateway(dependencies: GatewayDependencies): Gateway {
  return { open: (request) => openSession(dependencies, request) };
}

async function openSession(
  { db, secrets, log, env, resolve = resolveName }: GatewayDependencies,
  { hosts, models: access, onActivity, onExhausted }: SessionRequest,
): Promise<Session> {
  const token = newToken();
  const tell = (line: string): void => onActivity(secrets.scrub(line).slice(0, lineCharacters));
  const door = createDoor({ hosts, token, env, resolve, tell });
  let kernel: Kernel | null = null;
  let mcp: McpEndpoint | null = null;
  const onToolList = (digest: Digest): void => kernel?.noteToolList(digest);
  const settings = { db, secrets, log, env, token, tell, onExhausted, onToolList };
  const models = access && (await createModelProxy({ ...settings, access }));
  const sockets = new Set<Duplex>();
  // Where the sandbox sees us. A client that ignores NO_PROXY asks the door for this address.
  const ownHosts = new Set<string>();
  let closing: Promise<void> | null = null;

  function onRequest(request: IncomingMessage, response: ServerResponse): void {
    const target = request.url ?? '/';
    const proxied = !target.startsWith('/');
    const url = URL.parse(proxied ? target : `http://gateway${target}`);
    if (!url) refuse(response, 'openai', new Refusal(400, 'The address cannot be read.'));
    else if (proxied && !ownHosts.has(url.host)) void door.forward(request, response, url);
    else if (mcp && url.pathname === mcpPath) mcp.serve(request, response);
    else if (!models) refuse(response, 'openai', new Refusal(403, noProvider));
    else if (kernel?.answer()) refuse(response, access.provider.api, turnIsOver());
    else models.serve(request, response, url);
  }

  function onConnect(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (head.length > 0) socket.unshift(head);
    if (ownHosts.has(request.url ?? '')) {
      socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      server.emit('connection', socket);
    } else void door.tunnel(request, socket);
  }

  // It never listens: the sandbox hands it connections, which last no longer than the session.
  const server = createServer({ keepAliveTimeout: 0 }, onRequest).on('connect', onConnect);

  function accept(socket: Duplex): void {
    socket.on('error', () => socket.destroy());
    if (closing || sockets.size >= connectionsAtOnce) {
      socket.destroy();
      return;
    }
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    server.emit('connection', socket);
  }

  return {
    token,
    accept,
    fetch: fetchThrough(accept),
    serveKernel(served, gatewayUrl) {
      const { host, origin } = new URL(gatewayUrl);
      ownHosts.add(host);
      kernel = served;
      mcp = createMcpEndpoint({ kernel, token, log });
      return origin + mcpPath;
    },
    modelUrl(gatewayUrl) {
      const { host, origin } = new URL(gatewayUrl);
      ownHosts.add(host);
      return access?.provider.api === 'openai' ? `${origin}/v1` : origin;
    },
    doorEnv(gatewayUrl) {
      ownHosts.add(new URL(gatewayUrl).host);
      return hosts.length > 0 ? doorEnv(gatewayUrl, token, hosts) : {};
    },
    close() {
      for (const socket of sockets) socket.destroy();
      closing ??= models?.close() ?? Promise.resolve();
      return closing;
    },
  };
}

const noProvider = 'No model can be called from here. An agent needs a `provider` to call one.';
