import { mkdir, open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { execa } from 'execa';
import { distFile } from './dist';
import { withLock } from './lock';
import { poll } from './poll';
import { choosePort } from './ports';
import { readLiveState, readState, urlAt } from './state';

export interface LocalService {
  url: string;
}

/** A first start may have programs to fetch. */
const startTimeoutMs = 45 * 60_000;
const logLimitBytes = 1_000_000;

/** This home's service, once it has started and until it is told to stop. */
export async function findService(home: Home): Promise<LocalService | null> {
  const state = readLiveState(home);
  return state?.phase === 'running' && state.port ? { url: urlAt(state.port) } : null;
}

/** Runs `up` in the background, where it outlives this command, and waits until it is ready. */
export async function startDetached(home: Home): Promise<LocalService> {
  await poll(() => readLiveState(home)?.phase !== 'stopping', 60_000);
  await mkdir(home.logs, { recursive: true, mode: 0o700 });
  const logPath = join(home.logs, 'up.log');
  const sizeBytes = (await stat(logPath).catch(() => null))?.size ?? 0;
  const log = await open(logPath, 'a+', 0o600);
  try {
    let readBytes = sizeBytes > logLimitBytes ? 0 : sizeBytes;
    if (sizeBytes > logLimitBytes) await log.truncate();
    // Of commands that race to start it, one does and the others watch.
    await withLock(logPath, async () => {
      if (!readLiveState(home)) await spawnUp(home, logPath);
    });

    await poll(async () => {
      // One that fails says why only after it has stopped its children.
      const phase = readLiveState(home)?.phase;
      const isSettled = phase === undefined || phase === 'running';
      const { buffer, bytesRead } = await log.read({ position: readBytes });
      readBytes += bytesRead;
      process.stderr.write(buffer.subarray(0, bytesRead));
      return isSettled;
    }, startTimeoutMs);
  } finally {
    await log.close();
  }

  const service = await findService(home);
  if (service) return service;
  throw new CountersignError(
    'unavailable',
    `The service did not start. Run \`countersign doctor\`, and see the logs in ${home.logs}.`,
  );
}

/** Resolves once the new process has claimed the home, or has ended. */
async function spawnUp(home: Home, logPath: string): Promise<void> {
  const portArguments = await choosePort(undefined, readState(home)?.port ?? null).then(
    () => [],
    () => ['--port', '0'],
  );
  // The shell hands over a real file. Through a pipe, the log would end with this command.
  const up = [process.execPath, distFile('cli.js'), 'up', '--no-link', ...portArguments];
  const subprocess = execa('/bin/sh', ['-c', 'exec "$@" 2>>"$0"', logPath, ...up], {
    cwd: home.root,
    env: { COUNTERSIGN_HOME: home.root },
    detached: true,
    stdio: 'ignore',
    reject: false,
  });
  subprocess.unref();
  let hasEnded = false;
  void subprocess.then(() => {
    hasEnded = true;
  });
  await poll(() => hasEnded || readLiveState(home) !== null, 60_000);
}
