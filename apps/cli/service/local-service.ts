import { mkdir, open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { execa } from 'execa';
import { distFile } from './dist';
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
    const isRunning = readLiveState(home) ? () => false : await spawnUp(home, logPath);

    await poll(async () => {
      // Another command may have won the race to start it, which serves as well.
      const isStarting = readLiveState(home)?.phase === 'starting';
      const isSettled = (await findService(home)) !== null || !(isRunning() || isStarting);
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

/** Gives a function that says whether the process still runs. */
async function spawnUp(home: Home, logPath: string): Promise<() => boolean> {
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
  let isRunning = true;
  void subprocess.then(() => {
    isRunning = false;
  });
  return () => isRunning;
}
