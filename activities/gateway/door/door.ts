import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { Refusal } from '../refusal';
import { type DoorSettings, forward, tunnel } from './passage';

/** An HTTP proxy to the listed hosts and no others. Neither method rejects. */
export interface Door {
  tunnel(request: IncomingMessage, socket: Duplex): Promise<void>;
  forward(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void>;
}

const distinctRefusalsTold = 50;

export function doorEnv(
  gatewayUrl: string,
  token: string,
  hosts: string[],
): Record<string, string> {
  const { host } = new URL(gatewayUrl);
  const proxy = `http://countersign:${token}@${host}`;
  // Loopback means the sandbox's own servers, unless a listed host lies on the service's loopback.
  const listsLoopback = hosts.some((listed) => /^(?:localhost(?::|$)|127\.)/i.test(listed));
  const direct = listsLoopback ? host : 'localhost,127.0.0.1,::1';
  return {
    HTTP_PROXY: proxy,
    http_proxy: proxy,
    HTTPS_PROXY: proxy,
    https_proxy: proxy,
    NO_PROXY: direct,
    no_proxy: direct,
    NODE_USE_ENV_PROXY: '1',
    // npm would look for its own updates at a host that is seldom listed, and be refused aloud.
    npm_config_update_notifier: 'false',
  };
}

export function createDoor(settings: DoorSettings): Door {
  const told = new Set<string>();

  function refusalOf(error: unknown, target: string): Refusal {
    const refusal =
      error instanceof Refusal
        ? error
        : new Refusal(502, `Could not reach ${target}: ${reasonOf(error)}.`);
    // Clients try again and again, and git always asks without the password first.
    if (refusal.status !== 407 && !told.has(refusal.message) && told.size < distinctRefusalsTold) {
      told.add(refusal.message);
      settings.tell(refusal.message);
    }
    return refusal;
  }

  return {
    tunnel: (request, socket) =>
      tunnel(settings, request, socket).catch((error) => {
        const { status, message } = refusalOf(error, request.url ?? '');
        const headers = Object.entries(refusalHeaders(status, message)).map((h) => h.join(': '));
        const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers].join('\r\n');
        socket.resume().end(`${head}\r\n\r\n${message}`);
      }),
    forward: (request, response, url) =>
      forward(settings, request, response, url).catch((error) => {
        if (response.headersSent || response.destroyed) return void response.destroy();
        const { status, message } = refusalOf(error, url.host);
        response.writeHead(status, refusalHeaders(status, message)).end(message);
      }),
  };
}

function refusalHeaders(status: number, message: string): Record<string, string> {
  return {
    'content-type': 'text/plain; charset=utf-8',
    'content-length': String(Buffer.byteLength(message)),
    connection: 'close',
    ...(status === 407 && { 'proxy-authenticate': 'Basic realm="Countersign"' }),
  };
}

/** A name with several addresses fails with an error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}
