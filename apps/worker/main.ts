import { setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { CHECKPOINT_EVERY_MS, signCheckpoint } from '@countersign/activities/audit/checkpoint';
import { learnFromReceipts } from '@countersign/activities/fit/learn';
import { createForecaster } from '@countersign/activities/goals/forecaster';
import { reconcile } from '@countersign/activities/goals/reconcile';
import { drainOutbox } from '@countersign/activities/outbox/outbox';
import { pollPullRequests } from '@countersign/activities/packs/github/poll';
import { createInspector } from '@countersign/activities/packs/mcp/inspector';
import { tendPlaybooks } from '@countersign/activities/playbooks/tend-playbooks';
import { secretsOfService } from '@countersign/activities/secrets/service-secrets';
import { createDependencies } from '@countersign/activities/service/dependencies';
import { findHome } from '@countersign/activities/service/home';
import { createLog } from '@countersign/activities/service/log';
import { TEND_EVERY_MS, tendRounds } from '@countersign/activities/watches/rounds/tend-rounds';
import { openDatabase } from '@countersign/prisma/client';
import { listen } from '@countersign/prisma/listen';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { Client } from '@temporalio/client';
import { NativeConnection } from '@temporalio/worker';
import { createActivities } from './activities';
import { startChore } from './chore';
import { startNotifier } from './notifier';
import { findQueues } from './queues';
import { readSettings } from './settings';
import { createRuns } from './temporal-runs';
import { createScheduler } from './temporal-schedules';
import { createWorkers, installRuntime } from './temporal-workers';
import { startTriggers } from './triggers';

// NOTIFY starts the drain. This only catches retries, and what a dead worker had claimed.
const drainEveryMs = 1000;
const longestShutdownMs = 8000;

const { env } = process;
const secrets = secretsOfService(env);
const log = createLog('worker', secrets);

async function serve(signal: AbortSignal): Promise<void> {
  const settings = readSettings(env);
  const db = openDatabase(settings.databaseUrl);
  const examplesFolder = fileURLToPath(new URL('examples', import.meta.url));
  const foundations = { db, home: findHome(env), env, secrets, log, examplesFolder };
  const dependencies = await createDependencies(foundations);
  const queues = await findQueues(dependencies);

  installRuntime(log);
  const connection = await NativeConnection.connect(settings.temporal);
  const workers = await createWorkers(connection, settings, queues, createActivities(dependencies));
  const client = new Client({ connection, namespace: settings.namespace });
  const runs = createRuns(client, db, queues);
  if (signal.aborted) return;

  const drain = startChore({ name: 'the outbox', everyMs: drainEveryMs, log, signal }, () =>
    drainOutbox(db, runs.deliver, (err) => log.warn({ err }, 'could not reach Temporal')),
  );
  const reconciler = startChore(
    { name: 'the reconciler', everyMs: settings.reconcileEveryMs, log, signal },
    () => reconcile(dependencies, runs.whyGone),
  );
  const learner = startChore(
    { name: 'learning from Receipts', everyMs: settings.reconcileEveryMs, log, signal },
    () => learnFromReceipts(db),
  );
  const checkpoints = startChore(
    { name: 'the checkpoint', everyMs: CHECKPOINT_EVERY_MS, log, signal },
    () => signCheckpoint(db, dependencies.signer),
  );
  const inspector = startChore(
    { name: 'listing packs', everyMs: drainEveryMs, log, signal },
    createInspector(dependencies),
  );
  const forecaster = startChore(
    { name: 'preflights', everyMs: drainEveryMs, log, signal },
    createForecaster(dependencies),
  );
  const playbooks = startChore(
    { name: 'tending Playbooks', everyMs: drainEveryMs, log, signal },
    () => tendPlaybooks(dependencies),
  );
  const rounds = startChore({ name: 'tending Rounds', everyMs: TEND_EVERY_MS, log, signal }, () =>
    tendRounds(db),
  );
  const { pollEveryMs } = settings;
  const pullRequests = startChore(
    { name: 'the poll of pull requests', everyMs: pollEveryMs / 4, log, signal },
    () => pollPullRequests(dependencies, pollEveryMs, signal),
  );
  const { ownUrl, deliveryTimings: timings } = settings;
  const notifier = startNotifier({ db, env, secrets, log, ownUrl, timings }, signal);
  const scheduler = createScheduler(client, queues.shared);
  const compareEveryMs = settings.reconcileEveryMs;
  const triggers = startTriggers({ ...foundations, scheduler, compareEveryMs }, signal);
  const nudge = (): void => {
    drain.nudge();
    notifier.nudge();
    inspector.nudge();
    forecaster.nudge();
    triggers.nudge();
  };
  const running = [
    ...workers.map((worker) => worker.run()),
    listen(settings.databaseUrl, 'outbox', { onNotice: nudge, onConnect: nudge }, signal),
    drain.done,
    notifier.done,
    reconciler.done,
    learner.done,
    checkpoints.done,
    inspector.done,
    forecaster.done,
    triggers.done,
    rounds.done,
    playbooks.done,
    pullRequests.done,
  ];
  signal.addEventListener('abort', () => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  });
  log.info(queues, 'ready');
  process.send?.('ready');
  await Promise.all(running);
}

function fail(err: unknown): never {
  log.fatal({ err }, messageOf(err));
  process.exit(1);
}

const stopping = new AbortController();
// Every chore listens to it.
setMaxListeners(100, stopping.signal);
// `disconnect` means that the supervisor has died.
for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) {
  process.on(event, () => {
    stopping.abort();
    setTimeout(() => process.exit(0), longestShutdownMs);
  });
}
process.on('uncaughtException', fail);
serve(stopping.signal).then(() => process.exit(0), fail);
