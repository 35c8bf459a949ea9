import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freshDatabase } from '@countersign/test/harness/database';
import { openSession, serve, withModel } from '@countersign/test/harness/gateway';
import { execa } from 'execa';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const { db, drop } = await freshDatabase();
afterAll(drop);

function proxyHeaders({ session }, password = session.token) {
  return { 'proxy-authorization': `Basic ${btoa(`countersign:${password}`)}` };
}

async function answerOf(sent, body) {
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, text: await text(response) };
}

function byAddress(gateway, url, { password, headers, body = 'ping' } = {}) {
  const all = { ...headers, ...proxyHeaders(gateway, password) };
  return answerOf(request(gateway.gatewayUrl, { method: 'POST', path: url, headers: all }), body);
}

async function connect(gateway, url, password) {
  const headers = proxyHeaders(gateway, password);
  const sent = request(gateway.gatewayUrl, { method: 'CONNECT', path: new URL(url).host, headers });
  const [{ statusCode: status }, socket, head] = await once(sent.end(), 'connect');
  return { status, socket, head };
}

async function byTunnel(gateway, url, { password, headers, body = 'ping' } = {}) {
  const { status, socket, head } = await connect(gateway, url, password);
  if (status !== 200) return { status, text: head + (await text(socket)) };
  return answerOf(request(url, { method: 'POST', headers, createConnection: () => socket }), body);
}

async function echoServer() {
  const listener = vi.fn(async (asked, response) => {
    const leaked = asked.headers['proxy-authorization'] ?? '';
    response.end(`${asked.headers.host} ${asked.url} ${await text(asked)}${leaked}`);
  });
  return { listener, ...(await serve(listener)) };
}

describe.each([
  ['an absolute address', byAddress],
  ['CONNECT', byTunnel],
])('by %s', (_name, send) => {
  test('a listed host is reached, at the address that was checked', async () => {
    const { host, port } = await echoServer();
    const resolve = vi.fn(async () => ['127.0.0.1']);
    const gateway = await openSession(db, { hosts: [`*.shop.test:${port}`, host], resolve });
    expect(await send(gateway, `http://a.shop.test:${port}/x?y`)).toEqual({
      status: 200,
      text: `a.shop.test:${port} /x?y ping`,
    });
    expect(resolve).toHaveBeenCalledOnce();
  });

  test('an unlisted host, a wrong token and a name that leads inward are refused', async () => {
    const { url, host, port, listener } = await echoServer();
    const name = `shop.test:${port}`;
    const resolve = async () => ['127.0.0.1'];
    const gateway = await openSession(db, { hosts: [name, '127.0.0.1'], resolve });
    const unlisted = await send(gateway, url);
    expect(unlisted.status).toBe(403);
    expect(unlisted.text).toContain(`list ${host} under workspace.network`);
    await send(gateway, url);
    expect(gateway.activity).toEqual([unlisted.text]);
    expect((await send(gateway, `http://${name}`)).text).toContain('resolves to 127.0.0.1');
    const listing = await openSession(db, { hosts: [host] });
    expect((await send(listing, url, { password: gateway.session.token })).status).toBe(407);
    expect(listener).not.toHaveBeenCalled();
  });

  test('a listed host that is down gets a 502', async () => {
    const { url, host, server } = await echoServer();
    const gateway = await openSession(db, { hosts: [host] });
    server.close();
    expect(await send(gateway, url)).toEqual({
      status: 502,
      text: expect.stringContaining('ECONNREFUSED'),
    });
  });

  test('the model is still reached, and metered', async () => {
    const gateway = await withModel(db, () => ({}), { hosts: ['shop.test'] });
    const answer = await send(gateway, `${gateway.modelUrl}/chat/completions`, {
      headers: { authorization: `Bearer ${gateway.session.token}` },
      body: JSON.stringify({ model: 'small', messages: [{ role: 'user', content: 'Hi' }] }),
    });
    expect(answer.text).toContain('Done.');
    expect((await gateway.spend()).modelCalls).toBe(1);
  });

  test("the service's own proxy carries it onward", async () => {
    const proxy = await serve((asked, response) => response.end(`via proxy ${asked.url}`));
    proxy.server.on('connect', (_asked, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      proxy.server.emit('connection', socket);
    });
    const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
    const gateway = await openSession(db, { hosts: ['shop.test:81'], env });
    expect((await send(gateway, 'http://shop.test:81/x')).text).toMatch(/^via proxy .*\/x$/);
  });
});

test('closing the session ends its tunnels, at both ends', async () => {
  const { url, host, server } = await echoServer();
  const gateway = await openSession(db, { hosts: [host] });
  const [[far], { socket: near }] = await Promise.all([
    once(server, 'connection'),
    connect(gateway, url),
  ]);
  await Promise.all([once(far, 'close'), once(near.resume(), 'close'), gateway.session.close()]);
  await expect(byAddress(gateway, url)).rejects.toThrow();
});

test('npm installs through the door, and only from a listed registry', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-door-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const manifest = { name: 'tiny', version: '1.0.0' };
  await mkdir(join(folder, 'package'));
  await writeFile(join(folder, 'package/package.json'), JSON.stringify(manifest));
  await writeFile(join(folder, 'package.json'), '{}');
  const tarball = await execa('tar', ['-cz', 'package'], {
    cwd: folder,
    encoding: 'buffer',
    stripFinalNewline: false,
  });
  const registry = await serve(({ url }, response) => {
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${registry.url}/tiny.tgz` } } };
    response.end(url === '/tiny.tgz' ? tarball.stdout : JSON.stringify({ name: 'tiny', versions }));
  });
  const install = async (hosts) => {
    const { session, gatewayUrl } = await openSession(db, { hosts });
    const env = { PATH: process.env.PATH, HOME: folder, ...session.doorEnv(gatewayUrl) };
    const flags = ['--no-audit', '--no-fund', '--no-update-notifier', '--registry', registry.url];
    const options = { cwd: folder, env, extendEnv: false, reject: false };
    return execa('npm', ['install', 'tiny', ...flags], options);
  };
  expect((await install(['127.0.0.1:1'])).stderr).toContain('403');
  expect(await install([registry.host])).toMatchObject({ exitCode: 0 });
  const installed = await readFile(join(folder, 'node_modules/tiny/package.json'), 'utf8');
  expect(JSON.parse(installed)).toEqual(manifest);
});
