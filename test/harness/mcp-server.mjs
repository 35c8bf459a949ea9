// An MCP server that a folder steers, over stdio (`node mcp-server.mjs FOLDER`) or through `answer`.
// It lists FOLDER/tools.json, afresh each time, and adds each call to FOLDER/calls.jsonl. It is
// written without the SDK, so that it starts quickly and can misbehave.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const pageSize = 100;

/** A tool's `does` says how it answers: fail, crash, hang, flood, env, or { result } or { error }. */
export async function answer(folder, { id, method, params }) {
  if (id === undefined) return null;
  const reply = (result) => ({ jsonrpc: '2.0', id, result });
  const tools = JSON.parse(readFileSync(join(folder, 'tools.json'), 'utf8'));
  if (method === 'initialize') {
    const serverInfo = { name: 'scripted', version: '1' };
    return reply({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo });
  }
  if (method === 'tools/list') {
    const start = Number(params?.cursor ?? 0);
    const end = start + pageSize;
    return reply({
      tools: tools
        .slice(start, end)
        .map(({ does, ...tool }) => ({ inputSchema: { type: 'object' }, ...tool })),
      ...(end < tools.length && { nextCursor: String(end) }),
    });
  }
  const tool = method === 'tools/call' && tools.find(({ name }) => name === params.name);
  if (!tool) return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Not found' } };
  appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify(params)}\n`);
  const text = (words) => ({ content: [{ type: 'text', text: words }] });
  const data = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });
  const { does } = tool;
  if (does?.result || does?.error) return { jsonrpc: '2.0', id, ...does };
  if (does === 'crash') throw new Error('The server crashed');
  if (does === 'hang') await sleep(3_600_000, null, { ref: false });
  if (does === 'fail') return reply({ ...text('No such ticket'), isError: true });
  if (does === 'flood') return reply(text('x'.repeat(params.arguments.bytes)));
  if (does === 'env') return reply(data({ pid: process.pid, env: process.env }));
  return reply(data({ id: 'T-1', ...params.arguments }));
}

if (process.argv[1]?.endsWith('mcp-server.mjs')) {
  console.log('A banner, as real servers print');
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const message = await answer(process.argv[2], JSON.parse(line));
    if (message) console.log(JSON.stringify(message));
  });
}
