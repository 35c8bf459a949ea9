import { setTimeout as sleep } from 'node:timers/promises';
import { runConformance } from '@countersign/test/harness/conformance';
import { freshDatabase } from '@countersign/test/harness/database';
import { withModel } from '@countersign/test/harness/gateway';
import { kernelBench } from '@countersign/test/harness/kernel-bench';
import { Descriptor } from '@countersign/workflows/protocol/capability';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { digestOfBytes } from '../../ledger/digest';

const { db, drop } = await freshDatabase();
afterAll(drop);

const slowWrite = Descriptor.parse({
  ...{
    version: 1,
    id: 'slow.write',
    major: 1,
    input: { type: 'object' },
    output: { type: 'object' },
  },
  ...{ preconditions: [], readOnly: false, destructive: false, external: false, inCheckout: true },
  retry: 'conditional',
  profile: { summary: 'Takes a moment', category: 'slow', tags: [], examples: [] },
});

/** A session in front of a real kernel, and what reached that kernel. */
async function open() {
  const seen = { calls: [], events: [], toolLists: [] };
  async function run() {
    seen.events.push('began');
    await sleep(100);
    seen.events.push('ended');
    return {};
  }
  const bench = await kernelBench(db, {
    extra: { capabilities: [{ kind: 'checkout', descriptor: slowWrite, run }] },
  });
  const gateway = await withModel(db, () => ({ text: 'Hello' }), {
    access: { lease: bench.lease, agent: 'a' },
  });
  const kernel = {
    ...bench.kernel,
    call(call) {
      seen.calls.push(call);
      return bench.kernel.call(call);
    },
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
  return { ...gateway, call: bench.call, seen, url, authorization, send };
}

const calling = (params) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
const read = calling('{"name":"read"}');

test.each(['legacy', 'auto'])('writes never overlap, for a client in %s mode', async (mode) => {
  const { url, authorization, seen } = await open();
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());

  const call = async (name, input) =>
    (await client.callTool({ name, arguments: input })).structuredContent;
  await call('describe', { id: 'slow.write' });
  const plans = await Promise.all(
    [1, 2].map((n) => call('validate', { steps: [{ capability: 'slow.write', input: { n } }] })),
  );

  const results = await Promise.all(
    plans.map(({ plan, token }) => call('commit', { plan, token })),
  );

  expect(client.getServerVersion().name).toBe('countersign');
  expect(results).toMatchObject([{ status: 'done' }, { status: 'done' }]);
  expect(seen.events).toEqual(['began', 'ended', 'began', 'ended']);
});

test('the kernel gets the arguments as they were written', async () => {
  const { send, seen } = await open();
  const argumentsJson = '{ "a": 1, "a": "\\ud800", "b": 12345678901234567890 }';
  const reply = await send(calling(`{"arguments":${argumentsJson},"name":"read"}`));
  expect(await reply.text()).toContain('DUPLICATE_KEY');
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
  const { session, modelUrl, authorization, seen, model, spend, call } = await open();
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
  await call('answer', { summary: 'Done' });
  expect((await ask()).status).toBe(403);

  expect(model.calls).toHaveLength(1);
  expect((await spend()).microUsd).toBe(model.served().microUsd);
  expect(seen.toolLists).toEqual([digestOfBytes(JSON.stringify(tools))]);
  await session.close();
  await expect(ask()).rejects.toThrow();
});

test("it passes the scenarios of MCP's conformance suite that apply to it", async () => {
  const { url, session } = await open();

  const statuses = await runConformance(url, session.token);

  // docs/capabilities/mcp.md accounts for each of them.
  expect(Object.keys(statuses)).toHaveLength(32);
  expect(statuses).toMatchObject({
    'server-initialize': ['SUCCESS'],
    ping: ['SUCCESS'],
    'tools-list': ['SUCCESS'],
    'tools-call-error': ['SUCCESS'],
    'tools-call-simple-text': ['SUCCESS'],
    'dns-rebinding-protection': ['SUCCESS', 'SUCCESS'],
  });
});
