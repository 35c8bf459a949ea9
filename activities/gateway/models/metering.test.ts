import { freshDatabase } from '@countersign/test/harness/database';
import { openSession, providerKey, withModel } from '@countersign/test/harness/gateway';
import { afterAll, describe, expect, test, vi } from 'vitest';

const { db, drop } = await freshDatabase();
afterAll(drop);

const messages = [{ role: 'user', content: 'Say it. '.repeat(200) }];
const contents = [{ role: 'user', parts: [{ text: messages[0].content }] }];
const chat = { model: 'small', messages };
const responses = { model: 'small', input: messages };
const calls = [
  ['chat', 'openai', '/chat/completions', chat],
  ['streamed chat', 'openai', '/chat/completions', { ...chat, stream: true }],
  ['responses', 'openai', '/responses', responses],
  ['streamed responses', 'openai', '/responses', { ...responses, stream: true }],
  ['messages', 'anthropic', '/v1/messages', { ...chat, max_tokens: 32_000 }],
  ['streamed messages', 'anthropic', '/v1/messages', { ...chat, max_tokens: 32_000, stream: true }],
  ['gemini', 'gemini', '/v1beta/models/small:generateContent', { contents }],
  ['gemini events', 'gemini', '/v1beta/models/small:streamGenerateContent?alt=sse', { contents }],
  ['gemini array', 'gemini', '/v1beta/models/small:streamGenerateContent', { contents }],
];

describe.each(calls)('%s', (_name, api, path, body) => {
  test('settles at the real usage, with only the real key sent on', async () => {
    const usage = { input: 1000, cached: 600, output: 50, reasoning: 30 };
    const reply = { text: 'Olá', toolCalls: [{ name: 'look', arguments: {} }], usage };
    const models = { small: { input: 3, output: 15, cacheRead: 0.5 } };
    const gateway = await withModel(db, () => reply, { api, models });
    expect(await (await gateway.post(path, body)).text()).toMatch(/Olá[\s\S]*"look"/);
    expect(await gateway.spend()).toMatchObject({
      microUsd: 400 * 3 + 600 * 0.5 + 50 * 15,
      tokens: 1050,
      modelCalls: 1,
      estimatedMicroUsd: 0,
      overrunMicroUsd: 0,
    });
    expect([...gateway.model.keys]).toEqual([providerKey]);
    expect(JSON.stringify(gateway.model.calls)).not.toContain(gateway.session.token);
    expect(gateway.activity).toEqual(['small: 1,050 tokens, $0.0022']);
  });

  test('settles at its reservation if no usage arrives', async () => {
    const gateway = await withModel(db, () => ({ omitUsage: true }), { api });
    expect(await (await gateway.post(path, body)).text()).toContain('Done.');
    const [{ reservedMicroUsd }] = await gateway.reservations();
    const microUsd = Number(reservedMicroUsd);
    expect(await gateway.spend()).toMatchObject({ microUsd, estimatedMicroUsd: microUsd });
    expect(microUsd).toBeGreaterThan(gateway.model.served().microUsd);
  });

  test('is cut to what can be paid, which exhausts the budget; the next gets a 402', async () => {
    const gateway = await withModel(db, () => ({ usage: { output: 9000 } }), { api, usd: 0.05 });
    await (await gateway.post(path, body)).text();
    expect(gateway.shortfalls).toEqual([{ dimension: 'usd', needed: expect.any(Number) }]);
    expect(gateway.model.served().microUsd).toBeGreaterThan(40_000);
    expect(gateway.model.served().microUsd).toBeLessThanOrEqual(50_000);
    const refused = await gateway.post(path, body);
    const shape = {
      openai: { error: { code: 'over_budget' } },
      anthropic: { type: 'error', error: { type: 'billing_error' } },
      gemini: { error: { code: 402 } },
    }[api];
    expect([refused.status, await refused.json()]).toMatchObject([402, shape]);
    expect(gateway.model.calls).toHaveLength(1);
  });
});

test('twenty calls at once, from two sessions, cannot pass a budget of $0.50', async () => {
  // Unreserved, they would come to $1.23.
  const script = () => ({ usage: { output: 4000 }, delayMs: 100 });
  const first = await withModel(db, script, { usd: 0.5 });
  const { model, lease } = first;
  const second = await openSession(db, { url: model.urlFor('openai'), access: { lease } });
  const statuses = await Promise.all(
    Array.from({ length: 20 }, async (_, index) => {
      const body = { ...chat, max_tokens: 4000, stream: index % 3 === 0 };
      const response = await (index % 2 ? first : second).post('/chat/completions', body);
      await response.text();
      return response.status;
    }),
  );
  expect(model.served().microUsd).toBeLessThanOrEqual(500_000);
  expect(model.served().microUsd).toBeGreaterThan(480_000);
  expect((await first.spend()).microUsd).toBe(model.served().microUsd);
  expect(statuses.filter((status) => status === 402)).toHaveLength(20 - model.served().calls);
  expect(first.shortfalls.length + second.shortfalls.length).toBeGreaterThan(0);
});

test('calls wait for reservations that are only in the way', async () => {
  const gateway = await withModel(db, () => ({ delayMs: 20 }), { usd: 0.3 });
  const call = async () => (await gateway.post('/chat/completions', chat)).json();
  await Promise.all(Array.from({ length: 6 }, call));
  expect(gateway.model.calls.map(({ outputLimit }) => outputLimit)).toEqual(Array(6).fill(16_384));
  expect(gateway.shortfalls).toEqual([]);
});

test('a limit on tokens binds too', async () => {
  const gateway = await withModel(db, () => ({ usage: { output: 9000 } }), { tokens: 3000 });
  await (await gateway.post('/chat/completions', chat)).text();
  expect(gateway.model.served().tokens).toBeLessThanOrEqual(3000);
  expect(gateway.shortfalls).toMatchObject([{ dimension: 'tokens' }]);
});

test("a reply that stops at the agent's own limit exhausts nothing", async () => {
  const gateway = await withModel(db, () => ({ usage: { output: 9000 } }));
  const response = await gateway.post('/chat/completions', { ...chat, max_tokens: 10 });
  expect(await response.text()).toContain('"length"');
  expect(gateway.shortfalls).toEqual([]);
});

test('a bill above the reservation is recorded as an overrun', async () => {
  const script = () => ({ usage: { output: 9000 }, ignoreOutputLimit: true });
  const gateway = await withModel(db, script);
  await (await gateway.post('/chat/completions', { ...chat, max_tokens: 10 })).text();
  const [{ reservedMicroUsd }] = await gateway.reservations();
  const { microUsd } = gateway.model.served();
  const overrunMicroUsd = microUsd - Number(reservedMicroUsd);
  expect(await gateway.spend()).toMatchObject({ microUsd, overrunMicroUsd });
});

test('a stream passes as it comes, and is still metered once the agent has gone', async () => {
  let resume = () => {};
  const pauseUntil = new Promise((resolve) => {
    resume = resolve;
  });
  const gateway = await withModel(db, () => ({ pauseUntil }));
  const response = await gateway.post('/chat/completions', { ...chat, stream: true });
  const reader = response.body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toMatch(/^data: /);
  await reader.cancel();
  const closed = gateway.session.close();
  setTimeout(resume, 200);
  await closed;
  const { microUsd } = gateway.model.served();
  expect(await gateway.spend()).toMatchObject({ microUsd, estimatedMicroUsd: 0 });
});

test('closing gives up on a call that hangs, and never sends one that waits', async () => {
  const script = () => ({ pauseUntil: new Promise(() => {}) });
  const gateway = await withModel(db, script, { api: 'anthropic', usd: 0.6 });
  const body = { ...chat, max_tokens: 32_000, stream: true };
  await gateway.post('/v1/messages', body);
  const waiting = gateway.post('/v1/messages', body).catch(() => 'dropped');
  await vi.waitFor(() => expect(gateway.model.calls).toHaveLength(1));
  await gateway.session.close();
  expect(await waiting).toBe('dropped');
  expect(await gateway.reservations()).toMatchObject([{ status: 'estimated' }]);
  expect(gateway.model.calls).toHaveLength(1);
});
