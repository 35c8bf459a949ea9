import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { McpHttpHandler } from '@modelcontextprotocol/server';
import type { Kernel } from '../../kernel/kernel';
import type { Log } from '../../service/log';
import { admitRequest } from './admit-request';
import { readMessage } from './read-message';
import { RpcRefusal } from './rpc-refusal';

export const mcpPath = '/mcp';

/** One turn's kernel over MCP's Streamable HTTP. It keeps no session: the token is the turn. */
export interface McpEndpoint {
  serve(request: IncomingMessage, response: ServerResponse): void;
}

const requestsAtOnce = 32;

export function createMcpEndpoint(settings: {
  kernel: Kernel;
  token: string;
  log: Log;
}): McpEndpoint {
  const { kernel, token, log } = settings;
  let handler: Promise<McpHttpHandler> | undefined;
  let underWay = 0;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    admitRequest(request, token);
    if (underWay > requestsAtOnce) {
      throw new RpcRefusal(429, `${requestsAtOnce} calls are under way. Wait for one to end.`);
    }
    const parsedBody = await readMessage(request);
    // Most turns never ask, and so never load the SDK.
    handler ??= import('./projection').then(({ projectKernel }) => projectKernel(kernel, log));
    const reply = await (await handler).fetch(webRequest(request, response), { parsedBody });
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    await pipeline(reply.body ?? [], response);
  }

  function fail(response: ServerResponse, error: unknown): void {
    if (response.headersSent || response.destroyed) response.destroy();
    else if (error instanceof RpcRefusal) error.send(response);
    else {
      log.error({ err: error }, 'An MCP request failed');
      new RpcRefusal(500, "Countersign could not handle it. See the worker's log.").send(response);
    }
  }

  return {
    serve(request, response) {
      underWay += 1;
      void answer(request, response)
        .catch((error) => fail(response, error))
        .finally(() => {
          underWay -= 1;
        });
    },
  };
}

function webRequest(request: IncomingMessage, response: ServerResponse): Request {
  const hangUp = new AbortController();
  response.once('close', () => hangUp.abort());
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  const address = `http://${request.headers.host}${mcpPath}`;
  return new Request(address, { method: 'POST', headers, signal: hangUp.signal });
}
