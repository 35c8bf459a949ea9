import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Bench, makeBench, processesWith } from '@countersign/test/harness/sandbox-bench';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';

/** A child, one that ignores SIGTERM, one with no environment, and a daemon that has left its family. */
function family() {
  const marker = `120.${randomInt(1e9, 1e10)}`;
  const nap = `sleep ${marker}`;
  const script = `${nap} & (trap '' TERM HUP; exec ${nap}) & env -i ${nap} &
    (setsid ${nap} >/dev/null 2>&1 &); read line`;
  const naps = () => processesWith(marker).filter((line) => line === nap).length;
  return {
    command: ['sh', '-c', script],
    started: () => expect.poll(naps, { timeout: 30_000 }).toBe(4),
    naps,
    left: () => processesWith(marker),
  };
}

/** Another process that runs `script` in a sandbox. It inherits `leftOpen` on descriptor 100. */
function startService(bench: Bench, confined: boolean, script: string, leftOpen = '/dev/null') {
  const { dataFolder, checkout, home, env } = bench;
  const source = `
    import { createSandboxes } from './create-sandboxes.ts';
    import { findHome } from '../service/home.ts';
    const sandboxes = createSandboxes({ home: findHome(), env: process.env });
    const sandbox = await sandboxes.open(${JSON.stringify({ confined, checkout, home, mounts: [] })});
    const command = ['bash', '-c', ${JSON.stringify(script)}];
    const started = sandbox.start({ command, env: {}, signal: new AbortController().signal });
    started.stdout.pipe(process.stdout);`;
  const node = 'exec node --import tsx --input-type=module 100<"$0"';
  const service = execa('bash', ['-c', node, leftOpen], {
    input: source,
    cwd: fileURLToPath(new URL('.', import.meta.url)),
    env: { ...env, COUNTERSIGN_HOME: dataFolder },
    stderr: 'inherit',
    reject: false,
  });
  onTestFinished(() => void service.kill('SIGKILL'));
  return service;
}

test('a file that was left open for the service is not passed on', async () => {
  const bench = makeBench();
  const service = startService(
    bench,
    true,
    'read -t 0.2 line <&100; echo end$line',
    bench.write('open', 'secret'),
  );
  expect((await service).stdout).toBe('end');
});

describe.each([
  { name: 'bubblewrap', confined: true },
  { name: 'no sandbox', confined: false },
])('invariant 9, with $name: no process is left', ({ confined }) => {
  test.each([
    { ending: 'an abort', exitCode: null },
    { ending: 'close', exitCode: null },
    { ending: 'a normal exit', exitCode: 0 },
  ])('after $ending', async ({ ending, exitCode }) => {
    const tree = family();
    const sandbox = await makeBench().open({ confined, accept: (socket) => socket.destroy() });
    const abort = new AbortController();
    const started = sandbox.start({ command: tree.command, env: {}, signal: abort.signal });
    await tree.started();

    if (ending === 'an abort') abort.abort();
    else if (ending === 'close') await sandbox.close();
    else started.stdin.write('\n');

    expect(await started.exited).toEqual({ exitCode });
    expect(tree.naps()).toBe(0);
    await expect.poll(tree.left, { timeout: 10_000 }).toEqual([]);
  });

  test('after an abort at any moment of starting', async () => {
    const tree = family();
    const sandbox = await makeBench().open({ confined });
    for (const delayMs of [0, 1, 3, 6, 10, 20, 40, 80]) {
      const abort = new AbortController();
      const started = sandbox.start({ command: tree.command, env: {}, signal: abort.signal });
      if (delayMs > 0) await sleep(delayMs);
      abort.abort();
      expect(await started.exited).toEqual({ exitCode: null });
    }
    await expect.poll(tree.left, { timeout: 10_000 }).toEqual([]);
  });

  test('after kill -9 of the process that started it', async () => {
    const tree = family();
    const parent = startService(makeBench(), confined, `${tree.command[2]}; wait`);
    await tree.started();

    parent.kill('SIGKILL');

    await expect.poll(tree.left, { timeout: 10_000 }).toEqual([]);
  });
});
