import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { makeBench, processesWith, sh } from '@countersign/test/harness/sandbox-bench';
import { limits } from '@countersign/workflows/protocol/limits';
import { describe, expect, onTestFinished, test } from 'vitest';

const answering = (text: string) => createServer((_request, response) => response.end(text));
const gateway = answering('gateway');
const accept = (socket) => gateway.emit('connection', socket);
const fetching = (url: string) => ({
  command: [
    'node',
    '-e',
    `fetch('${url}').then((r) => r.text(), () => 'unreachable').then(console.log)`,
  ],
});

describe.each([
  { name: 'confined', request: {} },
  { name: 'confined, with a gateway', request: { accept } },
  { name: 'unconfined', request: { confined: false, accept } },
])('$name', ({ request }) => {
  test('the environment is PATH, HOME and what was given, and applies to the command alone', async () => {
    const sandbox = await makeBench().open(request);
    const env = { NODE_OPTIONS: '--require /missing.js', ODD: 'a "b"\n$c', EMPTY: '' };

    const { stdout, exitCode } = await sh(sandbox, '', { command: ['env', '-0'], env });

    const seen = stdout
      .split('\0')
      .filter(Boolean)
      .map((pair) => pair.split(/=(.*)/s));
    expect(exitCode).toBe(0);
    expect(Object.fromEntries(seen)).toEqual({
      ...env,
      HOME: sandbox.paths.home,
      PATH: expect.any(String),
    });
  });

  test("no value is in any process's arguments", async () => {
    const sandbox = await makeBench().open(request);
    const [secret, marker] = [randomUUID(), randomUUID()];
    const command = ['sh', '-c', 'echo ready; read line', marker];
    const started = sandbox.start({
      command,
      env: { KEY: secret },
      signal: new AbortController().signal,
    });
    await once(started.stdout, 'data');

    expect(processesWith(marker)).not.toEqual([]);
    expect(processesWith(secret)).toEqual([]);
  });

  test('streams and exit codes pass through, and /dev/stdin can be opened', async () => {
    const sandbox = await makeBench().open(request);
    const input = 'word '.repeat(100_000);

    const result = await sh(sandbox, 'cat /dev/stdin; echo oops > /dev/stderr; exit 7', { input });

    expect(result).toMatchObject({ exitCode: 7, stdout: input, flooded: false });
    expect(result.output).toContain('oops\n');
    expect(await sh(sandbox, 'true', { input })).toMatchObject({ exitCode: 0, output: '' });
    expect((await sh(sandbox, 'kill -9 $$')).exitCode).toBe(137);
    expect(await sh(sandbox, '', { command: ['no-such-program'] })).toMatchObject({
      exitCode: 127,
      output: expect.stringContaining('no-such-program'),
    });
  });
});

test('the gateway is the only thing that a confined process can reach', async () => {
  const outside = answering('outside').listen(0, '127.0.0.1');
  await once(outside, 'listening');
  onTestFinished(() => void outside.close());
  const outsideUrl = `http://127.0.0.1:${outside.address().port}`;
  const bench = makeBench();
  const [open, shut] = [await bench.open({ accept }), await bench.open()];
  const unconfined = await bench.open({ confined: false, accept });
  const get = async (sandbox, url) => (await sh(sandbox, '', fetching(url))).output.trim();

  expect(await get(open, open.gatewayUrl)).toBe('gateway');
  expect(await get(open, outsideUrl)).toBe('unreachable');
  expect(await get(shut, shut.gatewayUrl)).toBe('unreachable');
  expect(await get(unconfined, unconfined.gatewayUrl)).toBe('gateway');
  expect(await get(unconfined, outsideUrl)).toBe('outside');
});

test('a flood is ended, and its start and end are kept', async () => {
  const result = await sh(await makeBench().open(), 'echo first; yes again and again');

  expect(result).toMatchObject({ flooded: true, exitCode: null });
  expect(result.output).toMatch(/^first\nagain.*bytes cut.*again/s);
  expect(Buffer.byteLength(result.output)).toBeLessThanOrEqual(limits.keptOutputBytes);
});

test('a NUL in a variable is refused', async () => {
  const sandbox = await makeBench().open();
  await expect(sh(sandbox, 'true', { env: { KEY: 'a\0b' } })).rejects.toThrow('KEY holds a NUL');
});

test('with no working bubblewrap, it says why and never runs unconfined unasked', async () => {
  const missing = makeBench();
  missing.env.COUNTERSIGN_BWRAP = `${missing.root}/bwrap`;
  const broken = makeBench();
  broken.env.COUNTERSIGN_BWRAP = broken.write('bwrap', '#!/bin/sh\necho no uid map >&2; exit 1');

  await expect(missing.open()).rejects.toThrow(/is not installed\. Install bubblewrap/);
  expect(await broken.sandboxes.available()).toEqual({
    kind: 'none',
    problem: expect.stringMatching(/no uid map\. Allow unprivileged user namespaces/),
  });
  expect((await missing.open({ confined: false })).kind).toBe('none');
});
