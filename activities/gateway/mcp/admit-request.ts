import type { IncomingMessage } from 'node:http';
import { carriesBearer } from '../token';
import { RpcRefusal } from './rpc-refusal';

const loopbackNames = new Set(['127.0.0.1', 'localhost', '[::1]']);

/** Outside a sandbox the gateway is a loopback port, which a web page could try to reach. */
export function admitRequest(request: IncomingMessage, token: string): void {
  const { host, origin } = request.headers;
  if (!isLoopback(`http://${host}`) || (origin !== undefined && !isLoopback(origin))) {
    throw new RpcRefusal(
      403,
      'Host and Origin must name loopback. Use COUNTERSIGN_MCP_URL as it is.',
    );
  }
  if (!carriesBearer(request, token)) {
    throw new RpcRefusal(401, 'Send COUNTERSIGN_TURN_TOKEN in `Authorization: Bearer`.');
  }
  if (request.method !== 'POST') {
    throw new RpcRefusal(405, 'Use POST. This server keeps no session and sends nothing unasked.');
  }
}

function isLoopback(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && !url.username && !url.password && loopbackNames.has(url.hostname);
}
