import type { IncomingMessage } from 'node:http';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { KernelRefusal } from '../../kernel/refusal';
import { parseStrictJson } from '../../kernel/strict-json';
import { RpcRefusal } from './rpc-refusal';

const MB = 1024 * 1024;
/** Above the kernel's own limit on arguments, so that a near miss gets its diagnostic. */
const bodyBytes = 2 * MB;

const Sealed = z.object({ json: z.string() });

/**
 * One JSON-RPC message, read strictly. A tool's arguments are sealed in it as the text that was
 * sent, so that the SDK cannot decode them, and the kernel sees a repeated key for itself.
 */
export async function readMessage(request: IncomingMessage): Promise<unknown> {
  const text = await readText(request);
  try {
    const message = parseStrictJson(withArgumentsSealed(text));
    if (!Array.isArray(message)) return message;
  } catch (error) {
    if (!(error instanceof KernelRefusal)) throw error;
    throw new RpcRefusal(400, error.message, { diagnostics: error.diagnostics });
  }
  throw new RpcRefusal(400, 'MCP has no batches any more. Send one message in each request.');
}

/** The text that `readMessage` sealed. A call may have no arguments at all. */
export function argumentsJsonOf(sealed: unknown): string {
  return sealed === undefined ? '{}' : Sealed.parse(sealed).json;
}

function withArgumentsSealed(text: string): string {
  const node = findArguments(text);
  if (!node) return text;
  const end = node.offset + node.length;
  const sealed = JSON.stringify({ json: text.slice(node.offset, end) });
  return text.slice(0, node.offset) + sealed + text.slice(end);
}

function findArguments(text: string): Node | undefined {
  try {
    const root = parseTree(text);
    return root && findNodeAtLocation(root, ['params', 'arguments']);
  } catch {
    // It is nested too deeply to walk, which the strict reading then says.
    return undefined;
  }
}

async function readText(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // Left open, so that a refusal can still be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > bodyBytes) {
      throw new RpcRefusal(413, `The request is over ${bodyBytes / MB} MB. Send less at a time.`);
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new RpcRefusal(400, 'The request is not UTF-8. Send uncompressed JSON.');
  }
}
