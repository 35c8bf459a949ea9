import { startTracing } from '@countersign/activities/monitoring/start-tracing';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { readiness } from './readiness';
import { stopping } from './stopping';

const longestShutdownMs = 8000;

/** On a signal Next takes no more connections, and exits once those that it has are over. */
export async function startUp(env: NodeJS.ProcessEnv): Promise<void> {
  const tracing = await startTracing('console', env);
  if (env.COUNTERSIGN_MONITOR_PORT) await monitor(env).catch(fail);
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      stopping.abort();
      void tracing?.flush();
      setTimeout(() => process.exit(0), longestShutdownMs);
    });
  }
  // Next would exit as if it had been killed, which a service manager takes for a failure.
  process.on('exit', () => {
    if (stopping.signal.aborted) process.exitCode = 0;
  });
}

/** Not through `service()`: Next bundles this apart, and routes would not know its error classes. */
async function monitor(env: NodeJS.ProcessEnv): Promise<void> {
  const { openDatabase } = await import('@countersign/prisma/client');
  const { serveProbes } = await import('@countersign/activities/monitoring/probes');
  const db = openDatabase(env.DATABASE_URL ?? '');
  await serveProbes({ db, env, readiness: () => readiness(db) });
}

function fail(error: unknown): never {
  console.error(messageOf(error));
  process.exit(1);
}
