import type { ServerResponse } from 'node:http';

type Status = 400 | 401 | 403 | 405 | 413 | 429 | 500;

const parseError = -32700;
const serverError = -32000;

/** The answer to a request that never reaches the MCP server, as a JSON-RPC error. */
export class RpcRefusal extends Error {
  override readonly name = 'RpcRefusal';

  constructor(
    readonly status: Status,
    message: string,
    readonly data?: object,
  ) {
    super(message);
  }

  send(response: ServerResponse): void {
    const { status, message, data } = this;
    const error = { code: status === 400 ? parseError : serverError, message, data };
    response.req.resume();
    response
      .writeHead(status, {
        'content-type': 'application/json',
        ...(status === 401 && { 'www-authenticate': 'Bearer realm="Countersign"' }),
        ...(status === 405 && { allow: 'POST' }),
      })
      .end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
  }
}
