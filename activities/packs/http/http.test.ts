import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { define } from '@countersign/test/harness/goal-at-gate';
import { kernelBench } from '@countersign/test/harness/kernel-bench';
import { approveAndTake } from '@countersign/test/harness/take-plan';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { guardedFetch } from './guarded-fetch';

/** Its query steers it: `to` redirects, `status` sets the status, and `do` misbehaves. */
async function startServer() {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: Buffer.concat(await request.toArray()).toString() });
    const query = Object.fromEntries(new URL(url, 'http://test').searchParams);
    const status = Number(query.status ?? (query.to === undefined ? 200 : 302));
    if (query.to !== undefined)
      return response.writeHead(status, { location: query.to || url }).end();
    if (query.do === 'drop') return request.socket.destroy();
    if (query.do === 'trickle') return response.write('first');
    if (query.do === 'flood')
      return response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('é'.repeat(2e6)));
    if (query.do === 'binary') return response.end(Buffer.from([137, 0, 1]));
    if (query.do === 'latin') {
      return response
        .writeHead(200, { 'content-type': 'text/plain; charset=iso-8859-1' })
        .end(Buffer.from('café', 'latin1'));
    }
    response.writeHead(status).end(`Hello ${headers.authorization?.split(' ')[1] ?? 'stranger'}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address();
  const host = `127.0.0.1:${port}`;
  return { seen, stop, port, host, url: `http://${host}` };
}

const via = (from, to, status = 302) => `${from}?status=${status}&to=${encodeURIComponent(to)}`;

describe('a guarded fetch', () => {
  it('asks no host that is not listed, even after a redirect', async () => {
    const [listed, other] = [await startServer(), await startServer()];
    const fetch = guardedFetch({ hosts: [listed.host], env: {} });

    await expect(fetch(other.url)).rejects.toMatchObject({ code: 'forbidden', sent: false });
    await expect(fetch(via(listed.url, other.url))).rejects.toMatchObject({
      message: expect.stringContaining(`list ${other.host} under workspace.network`),
      sent: true,
    });
    await expect(fetch(via(listed.url, 'data:,x'))).rejects.toThrow('Use http or https');
    await expect(fetch(`http://me:pw@${listed.host}`)).rejects.toThrow('a password');
    expect(other.seen).toEqual([]);
    await expect(fetch(`${listed.url}/?to=`)).rejects.toThrow('after 5 redirects');
    expect(listed.seen).toHaveLength(2 + 6);
  });

  it('carries headers within an origin and not beyond it, and never sets Host for the caller', async () => {
    const [first, second] = [await startServer(), await startServer()];
    const fetch = guardedFetch({ hosts: [first.host, second.host], env: {} });
    const headers = { authorization: 'Bearer a', 'x-api-key': 'b', host: 'elsewhere.test' };

    const response = await fetch(via(first.url, via('/', `${second.url}/end`, 303), 307), {
      method: 'POST',
      body: 'x',
      headers,
    });

    expect([response.url, await response.text()]).toEqual([`${second.url}/end`, 'Hello stranger']);
    expect(first.seen[1]).toMatchObject({
      method: 'POST',
      body: 'x',
      headers: { ...headers, host: first.host },
    });
    expect(second.seen).toMatchObject([{ method: 'GET', body: '' }]);
    expect(second.seen[0].headers).not.toHaveProperty('x-api-key');
  });

  it('refuses a listed name that resolves to this machine, unless the address is listed too', async () => {
    const server = await startServer();
    const name = `api.test:${server.port}`;
    const guard = { env: {}, resolve: async () => ['127.0.0.1'] };

    await expect(guardedFetch({ ...guard, hosts: [name] })(`http://${name}`)).rejects.toThrow(
      'resolves to 127.0.0.1',
    );
    expect(server.seen).toEqual([]);
    await guardedFetch({ ...guard, hosts: [name, server.host] })(`http://${name}`);
    expect(server.seen).toMatchObject([{ headers: { host: name } }]);
  });

  it("goes through the service's proxy, and streams an answer until it is stopped", async () => {
    const proxy = await startServer();
    const resolve = () => Promise.reject(new Error('no such name here'));
    const fetch = guardedFetch({ hosts: ['api.test'], env: { HTTP_PROXY: proxy.url }, resolve });
    const stop = new AbortController();

    const reader = (
      await fetch('http://api.test/?do=trickle', { signal: stop.signal })
    ).body.getReader();

    expect(Buffer.from((await reader.read()).value).toString()).toBe('first');
    expect(proxy.seen).toMatchObject([{ url: 'http://api.test/?do=trickle' }]);
    stop.abort();
    await expect(reader.read()).rejects.toThrow();
  });
});

describe('the http pack', () => {
  let db: Database;
  beforeAll(async () => {
    const database = await freshDatabase();
    db = database.db;
    return database.drop;
  });

  async function benchWith(goal) {
    const bench = await kernelBench(db, { goal, env: { API_TOKEN: 'Bearer token-of-the-api' } });
    await bench.call('describe', { ids: ['http.get'] });
    return {
      get: async (url) =>
        JSON.stringify(await bench.call('read', { capability: 'http.get', input: { url } })),
      output: async (url) =>
        (await bench.dependencies.catalogs.open(bench.goal))
          .get('http.get')
          .read({ url }, bench, new AbortController().signal),
      plan: (input) =>
        bench.commit([{ capability: 'http.call', input: { method: 'POST', ...input } }]),
      take: ({ commit }) => approveAndTake(bench, commit),
    };
  }

  it('reads bounded text in its own encoding, with the status and the final address', async () => {
    const server = await startServer();
    const { output } = await benchWith({ workspace: { network: [server.host] } });

    expect(await output(via(server.url, '/?status=404'))).toMatchObject({
      url: `${server.url}/?status=404`,
      status: 404,
      text: 'Hello stranger',
      cut: false,
    });
    expect(await output(`${server.url}/?do=flood`)).toMatchObject({
      text: 'é'.repeat(256 * 1024),
      cut: true,
    });
    expect((await output(`${server.url}/?do=latin`)).text).toBe('café');
    expect((await output(`${server.url}/?do=binary`)).text).toBeNull();
  });

  it("sends a connection's credentials below its address only, and never shows them", async () => {
    const server = await startServer();
    const http = { url: `${server.url}/v1`, headers: { Authorization: { env: 'API_TOKEN' } } };
    await define(db, { kind: 'connection', name: 'api', http });
    const { get, plan, take } = await benchWith({ connections: ['api'] });

    expect(await get(`${server.url}/v1/orders`)).toContain('Hello [secret]');
    for (const path of ['/v1x', '/v1/../admin', '/v1/..%2fadmin', via('/v1', '/admin')]) {
      expect(await get(server.url + path)).toContain('not listed');
    }
    const url = `${server.url}/v1/orders`;
    expect(JSON.stringify(await plan({ url, headers: { 'X-Api-Key': 'mine' } }))).toContain(
      'Credentials come from',
    );
    const effect = await take(await plan({ url, json: { item: 7, count: 2 } }));

    expect(effect).toMatchObject({
      status: 'acknowledged',
      output: { status: 200, text: 'Hello [secret]' },
      step: { input: { connection: 'api' } },
    });
    expect(server.seen).toHaveLength(3);
    expect(server.seen[2].headers).toMatchObject({
      authorization: 'Bearer token-of-the-api',
      'idempotency-key': expect.stringMatching(/^[0-9a-f]{64}$/),
    });
    expect(effect.step.preview).toBe(
      `POST ${url}\ncontent-type: application/json\n\n${server.seen[2].body}`,
    );
  });

  it.each([
    ['?status=422', 'failed', 'answered 422, and so refused'],
    ['?status=307&to=/again', 'failed', 'a write never follows'],
    ['?status=502', 'unknown', 'answered 502'],
    ['?do=drop', 'unknown', 'The request was sent'],
  ])('sends a call to %s once, and calls it %s', async (query, status, words) => {
    const server = await startServer();
    const { plan, take } = await benchWith({ workspace: { network: [server.host] } });

    const effect = await take(await plan({ url: `${server.url}/${query}` }));

    expect(effect).toMatchObject({ status, detail: expect.stringContaining(words) });
    expect(server.seen).toHaveLength(1);
  });

  it('is sure that a call failed if it could not connect', async () => {
    const server = await startServer();
    const { plan, take } = await benchWith({ workspace: { network: [server.host] } });
    const committed = await plan({ url: server.url });
    server.stop();

    expect(await take(committed)).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('Nothing was sent'),
    });
  });
});
