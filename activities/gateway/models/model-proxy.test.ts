import { freshDatabase } from '@countersign/test/harness/database';
import { openSession, providerKey, serve, withModel } from '@countersign/test/harness/gateway';
import { afterAll, describe, expect, test, vi } from 'vitest';

const { db, drop } = await freshDatabase();
afterAll(drop);

const path = '/chat/completions';
const chat = { model: 'small', messages: [{ role: 'user', content: 'Hello' }] };
const statusesOf = async (gateway) => (await gateway.reservations()).map(({ status }) => status);

describe('what never reaches the provider', () => {
  test("a call with no token, or another session's", async () => {
    const gateway = await withModel(db, () => ({}));
    const other = await openSession(db, {});
    for (const headers of [{}, { authorization: `Bearer ${other.session.token}` }]) {
      expect((await gateway.post(path, chat, { headers })).status).toBe(401);
    }
    expect((await other.post(path, chat)).status).toBe(403);
    expect(gateway.model.keys.size).toBe(0);
  });

  test.each([
    ['a later attempt has begun', { turns: { updateMany: { where: {}, data: { attempt: 2 } } } }],
    ['the turn has ended', { turns: { updateMany: { where: {}, data: { status: 'ended' } } } }],
    ['the Goal is cancelled', { stop: 'cancelled' }],
  ])('a call once %s', async (_name, data) => {
    const gateway = await withModel(db, () => ({}));
    await db.goal.update({ where: { id: gateway.lease.goalId }, data });
    expect((await gateway.post(path, chat)).status).toBe(403);
    expect((await gateway.post('/responses/input_tokens', { input: 'Hi' })).status).toBe(403);
    expect(gateway.model.keys.size).toBe(0);
    expect(await gateway.reservations()).toEqual([]);
  });

  test.each([
    [404, /does not pass on POST \/v1\/batches/, '/batches', () => chat],
    [400, /price of the model "homemade"/, path, () => ({ ...chat, model: 'homemade' })],
    [400, /one JSON object/, path, () => '{"model":'],
    [400, /ordinary depth/, path, () => `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`],
    [413, /32 MB/, path, () => ({ ...chat, user: 'x'.repeat(33 * 2 ** 20) })],
  ])('what gets a %i: %s', async (status, message, route, body) => {
    const gateway = await withModel(db, () => ({}));
    const response = await gateway.post(route, body());
    expect(response.status).toBe(status);
    expect((await response.json()).error.message).toMatch(message);
    expect(gateway.model.keys.size).toBe(0);
  });

  test('the first of two fields with one name', async () => {
    const gateway = await withModel(db, () => ({}));
    await (await gateway.post(path, `{"model":"dear",${JSON.stringify(chat).slice(1)}`)).text();
    expect(gateway.model.calls[0].rawBody).not.toContain('dear');
  });
});

test("a side call to an unpriced model goes to the agent's own; counting is free", async () => {
  const gateway = await withModel(db, () => ({}), { api: 'gemini', access: { sideCalls: true } });
  const body = { contents: [{ parts: [{ text: 'A title, please' }] }] };
  const call = (method) =>
    gateway.post(`/models/homemade:${method}?key=${gateway.session.token}`, body, { headers: {} });
  expect(await (await call('countTokens')).json()).toHaveProperty('totalTokens');
  await (await call('generateContent')).text();
  expect(gateway.model.calls).toMatchObject([{ path: '/v1beta/models/small:generateContent' }]);
  expect([...gateway.model.keys]).toEqual([providerKey]);
  expect(await gateway.reservations()).toMatchObject([{ model: 'small' }]);
});

test('a stored reply of this turn is reserved for as input', async () => {
  const gateway = await withModel(db, () => ({ usage: { output: 5000 } }));
  const ask = async (more) =>
    (await gateway.post('/responses', { model: 'small', input: 'Hi', ...more })).json();
  await ask({ previous_response_id: (await ask({})).id });
  const [first, second] = await gateway.reservations();
  expect(second.reservedTokens - first.reservedTokens).toBeGreaterThan(5000);
  expect((await ask({ previous_response_id: 'resp_1' })).error.message).toMatch(
    /outside this turn/,
  );
});

describe('when the provider fails', () => {
  test('rate limits are waited out, and cost nothing', async () => {
    const headers = { 'retry-after': '0' };
    const replies = [{ error: { status: 429, headers } }, { error: { status: 529, headers } }, {}];
    const gateway = await withModel(db, () => replies.shift());
    expect(await (await gateway.post(path, chat)).text()).toContain('Done.');
    expect(await statusesOf(gateway)).toEqual(['void', 'void', 'settled']);
    expect(await gateway.spend()).toMatchObject({ modelCalls: 1 });
  });

  test.each([
    [{ status: 429, headers: { 'retry-after': '86400' } }, 'void'],
    [{ status: 429, message: 'insufficient_quota' }, 'void'],
    [{ status: 500 }, 'void'],
    [{ status: 504 }, 'estimated'],
  ])('%j is passed on, and is %s', async (error, status) => {
    const gateway = await withModel(db, () => ({ error }));
    expect((await gateway.post(path, chat)).status).toBe(error.status);
    expect(await statusesOf(gateway)).toEqual([status]);
  });

  test('a limit of our choosing that the model refuses is lowered, once for the session', async () => {
    const error = { status: 400, message: 'max_tokens is too large' };
    const gateway = await withModel(db, (call) => (call.outputLimit > 8192 ? { error } : {}));
    await (await gateway.post(path, chat)).text();
    await (await gateway.post(path, chat)).text();
    expect(gateway.model.calls.map((call) => call.outputLimit)).toEqual([16_384, 8192, 8192]);
  });

  test('one that is down costs nothing', async () => {
    const { server, url } = await serve(() => {});
    const gateway = await openSession(db, { url });
    server.close();
    const response = await gateway.post(path, chat);
    expect([response.status, await statusesOf(gateway)]).toEqual([502, ['void']]);
    expect(gateway.activity[0]).toMatch(/"local" failed: connect ECONNREFUSED.*Check its `url`/);
  });

  test('a stream that breaks off is estimated, and does not look whole', async () => {
    const { url } = await serve((_request, response) => {
      response.write('data: {"choices":[]}\n\n', () => response.destroy());
    });
    const gateway = await openSession(db, { url });
    await expect(gateway.post(path, chat).then((reply) => reply.text())).rejects.toThrow();
    expect(await statusesOf(gateway)).toEqual(['estimated']);
  });

  test('a redirect is not followed', async () => {
    const visits = vi.fn((_request, response) => response.end());
    const location = (await serve(visits)).url;
    const { url } = await serve((_request, response) =>
      response.writeHead(307, { location }).end(),
    );
    const gateway = await openSession(db, { url });
    expect((await gateway.post(path, chat)).status).toBe(502);
    expect(visits).not.toHaveBeenCalled();
  });

  test.each([200, 400, 401])(
    'a key that it echoes with a %i does not come back',
    async (status) => {
      const { url } = await serve(({ headers: { authorization: said } }, response) => {
        response
          .writeHead(status, { 'x-request-id': said, 'x-echo': said })
          .write(said.slice(0, 20));
        setTimeout(() => response.end(said.slice(20)), 20);
      });
      const gateway = await openSession(db, { url });
      const response = await gateway.post(path, chat);
      const seen = JSON.stringify([[...response.headers], await response.text(), gateway.activity]);
      expect(response.status).toBe(status);
      expect(seen).not.toContain(providerKey.slice(0, 10));
      expect(seen).toContain(status === 401 ? 'Check the secret' : 'Bearer [secret]');
    },
  );
});

test('a reply is read no faster than the agent reads it', async () => {
  const piece = `: ${'x'.repeat(2 ** 20)}\n\n`;
  let sent = 0;
  const { url } = await serve((_request, response) => {
    const more = () => (++sent < 100 ? response.write(piece, more) : response.end());
    more();
  });
  const response = await (await openSession(db, { url })).post(path, chat);
  let before = 0;
  const stalled = () => {
    const still = sent === before;
    before = sent;
    return still;
  };
  await vi.waitUntil(stalled, { interval: 500, timeout: 30_000 });
  expect(sent).toBeLessThan(70);
  expect((await response.arrayBuffer()).byteLength).toBe(99 * piece.length);
});
