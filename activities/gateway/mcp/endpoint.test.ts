import { setTimeout as sleep } from 'node:timers/promises';
import { freshDatabase } from '@countersign/test/harness/database';
import { withModel } from '@countersign/test/harness/gateway';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { digestOfBytes } from '../../ledger/digest';

const { db, drop } = await freshDatabase();
afterAll(drop);

/** A session whose kernel only notes what reaches it. The real one is in turns/transports.test.ts. */
async function open(script = () => ({ text: 'Hello' })) {
  const gateway = await withModel(db, script);
  const seen = { calls: [], events: [], toolLists: [], answer: null };
  const tool = (name, readOnly) => ({ name, description: name, inputSchema: {}, readOnly });
  const kernel = {
    tools: [tool('read', true), tool('commit', false)],
    async call(call) {
      seen.calls.push(call);
      seen.events.push(`${call.tool} began`);
      await sleep(20);
      seen.events.push(`${call.tool} ended`);
      return { ok: true, content: { heard: call.tool } };
    },
    answer: () => seen.answer,
    noteToolList: (digest) => seen.toolLists.push(digest),
  };
  const url = gateway.session.serveKernel(kernel, gateway.gatewayUrl);
  const authorization = `Bearer ${gateway.session.token}`;
  const send = (body, headers = {}, method = 'POST') =>
    gateway.session.fetch(url, {
      method,
      body,
      headers: {
        authorization,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...headers,
      },
    });
  return { ...gateway, seen, url, authorization, send };
}

const calling = (params) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
const read = calling('{"name":"read"}');

test.each(['legacy', 'auto'])('writes never overlap, for a client in %s mode', async (mode) => {
  const { url, authorization, seen } = await open();
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());

  const results = await Promise.all([1, 2, 3].map(() => client.callTool({ name: 'commit' })));

  expect(client.getServerVersion().name).toBe('countersign');
  expect(results[2]).toMatchObject({ isError: false, structuredContent: { heard: 'commit' } });
  expect(seen.events).toEqual([1, 2, 3].flatMap(() => ['commit began', 'commit ended']));
});

test('the kernel gets the arguments as they were written', async () => {
  const { send, seen } = await open();
  const argumentsJson = '{ "a": 1, "a": "\\ud800", "b": 12345678901234567890 }';
  const reply = await send(calling(`{"arguments":${argumentsJson},"name":"read"}`));
  expect(await reply.text()).toContain('heard');
  expect(seen.calls).toEqual([{ tool: 'read', argumentsJson }]);
});

test('a bad request is refused, and never reaches the kernel', async () => {
  const { send, seen } = await open();
  const cases = [
    [401, 'COUNTERSIGN_TURN_TOKEN', read, { authorization: 'Bearer turn_another' }],
    [403, 'loopback', read, { origin: 'https://example.test' }],
    [403, 'loopback', read, { origin: 'null' }],
    [405, 'POST', undefined, {}, 'GET'],
    [400, 'DUPLICATE_KEY', calling('{"name":"read","name":"commit"}')],
    [400, 'DUPLICATE_KEY', calling('{"name":"read","arguments":{},"arguments":{"a":1}}')],
    [400, 'INVALID_JSON', read.slice(0, -1)],
    [400, 'INVALID_JSON', ''],
    [400, 'TOO_LARGE', '['.repeat(100_000)],
    [400, 'batches', `[${read}]`],
    [400, 'UTF-8', Buffer.from([0x22, 0xff, 0x22])],
    [413, '2 MB', calling(`{"name":"read","arguments":{"a":"${'x'.repeat(2 ** 21)}"}}`)],
  ];
  for (const [status, words, ...asked] of cases) {
    const reply = await send(...asked);
    expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(words)]);
  }
  expect(seen.calls).toEqual([]);
});

test('a call from the worker is metered, its tools noted, and none follows the answer', async () => {
  const { session, modelUrl, authorization, seen, model, spend } = await open();
  const tools = [{ type: 'function', function: { name: 'read' } }];
  const messages = [{ role: 'user', content: 'Hi' }];
  const body = JSON.stringify({ model: 'small', stream: true, messages, tools });
  const ask = () =>
    session.fetch(`${modelUrl}/chat/completions`, {
      method: 'POST',
      headers: { authorization },
      body,
    });

  expect(await (await ask()).text()).toContain('Hello');
  seen.answer = { kind: 'done', summary: '', citations: [] };
  expect((await ask()).status).toBe(403);

  expect(model.calls).toHaveLength(1);
  expect((await spend()).microUsd).toBe(model.served().microUsd);
  expect(seen.toolLists).toEqual([digestOfBytes(JSON.stringify(tools))]);
  await session.close();
  await expect(ask()).rejects.toThrow();
});
