import { setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { answers } from '@countersign/activities/monitoring/answers';
import { startTracing } from '@countersign/activities/monitoring/start-tracing';
import { secretsOfService } from '@countersign/activities/secrets/service-secrets';
import { createDependencies } from '@countersign/activities/service/dependencies';
import { findHome } from '@countersign/activities/service/home';
import { createLog } from '@countersign/activities/service/log';
import { openDatabase } from '@countersign/prisma/client';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { Client } from '@temporalio/client';
import { createActivities } from './activities';
import { runChores } from './chores';
import { observeActivities } from './observe-activities';
import { findQueues } from './queues';
import { readSettings, type Settings } from './settings';
import { connectToTemporal, createWorkers, installRuntime } from './temporal-workers';

/** After the grace, for turns to be ended and to record that. */
const windDownMs = 6000;

const { env } = process;
const secrets = secretsOfService(env);
const log = createLog('worker', secrets);

async function serve(): Promise<void> {
  const settings = readSettings(env);
  const signal = whenToldToStop(settings);
  const db = openDatabase(settings.databaseUrl);
  const examplesFolder = fileURLToPath(new URL('examples', import.meta.url));
  const foundations = { db, home: findHome(env), env, secrets, log, examplesFolder };
  const dependencies = await createDependencies(foundations);
  const queues = await findQueues(dependencies);

  installRuntime(log);
  const connection = await connectToTemporal(settings);
  const readiness = async (): Promise<Record<string, boolean>> => ({
    database: await answers(db.$queryRaw`SELECT 1`),
    temporal: await answers(connection.workflowService.getSystemInfo({})),
    signingKey: await answers(dependencies.signer.inForce(db)),
    accepting: !signal.aborted,
  });
  if (env.COUNTERSIGN_MONITOR_PORT) {
    const { serveProbes } = await import('@countersign/activities/monitoring/probes');
    await serveProbes({ db, env, readiness });
  }
  const tracing = await startTracing('worker', env);
  const activities = observeActivities(createActivities(dependencies), {
    db,
    tracing: tracing !== null,
  });
  const workers = await createWorkers(connection, settings, queues, activities);
  const client = new Client({ connection, namespace: settings.namespace });
  if (signal.aborted) return;

  const running = [
    ...workers.map((worker) => worker.run()),
    runChores(dependencies, { client, queues, settings }, signal),
  ];
  signal.addEventListener('abort', () => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  });
  log.info(queues, 'ready');
  process.send?.('ready');
  await Promise.all(running);
  await tracing?.flush();
  log.info('stopped');
}

function whenToldToStop({ shutdownGraceMs }: Settings): AbortSignal {
  const stopping = new AbortController();
  // Every chore listens to it.
  setMaxListeners(100, stopping.signal);
  // `disconnect` means that the supervisor has died.
  for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) {
    process.on(event, () => {
      stopping.abort();
      setTimeout(() => process.exit(0), shutdownGraceMs + windDownMs);
    });
  }
  return stopping.signal;
}

function fail(err: unknown): never {
  log.fatal({ err }, messageOf(err));
  process.exit(1);
}

process.on('uncaughtException', fail);
serve().then(() => process.exit(0), fail);
