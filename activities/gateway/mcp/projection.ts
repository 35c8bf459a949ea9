import {
  type CallToolResult,
  createMcpHandler,
  type McpHttpHandler,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { version } from '../../../package.json';
import type { Kernel, KernelTool, ToolResult } from '../../kernel/kernel';
import type { Log } from '../../service/log';
import { argumentsJsonOf } from './read-message';

/**
 * The kernel's tools as MCP's. Nothing is judged or queued here: the kernel does both, so that both
 * transports get the same verdicts.
 */
export function projectKernel(kernel: Kernel, log: Log): McpHttpHandler {
  const tools = kernel.tools.map(toolOf);
  const createServer = (): Server => {
    const capabilities = { tools: { listChanged: false } };
    const server = new Server({ name: 'countersign', version }, { capabilities });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }) =>
      resultOf(
        await kernel.call({ tool: params.name, argumentsJson: argumentsJsonOf(params.arguments) }),
      ),
    );
    return server;
  };
  return createMcpHandler(createServer, {
    onerror: (err) => log.debug({ err }, 'An MCP request was refused'),
  });
}

function toolOf({ name, description, inputSchema, readOnly }: KernelTool): Tool {
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object' },
    annotations: { readOnlyHint: readOnly },
  };
}

function resultOf({ ok, content }: ToolResult): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(content) }],
    structuredContent: content,
    isError: !ok,
  };
}
