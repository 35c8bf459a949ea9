import { CHECKPOINT_EVERY_MS, signCheckpoint } from '@countersign/activities/audit/checkpoint';
import { learnFromReceipts } from '@countersign/activities/fit/learn';
import { createForecaster } from '@countersign/activities/goals/forecaster';
import { reconcile } from '@countersign/activities/goals/reconcile';
import { drainOutbox } from '@countersign/activities/outbox/outbox';
import { pollPullRequests } from '@countersign/activities/packs/github/poll';
import { createInspector } from '@countersign/activities/packs/mcp/inspector';
import { tendPlaybooks } from '@countersign/activities/playbooks/tend-playbooks';
import { purgeExpired } from '@countersign/activities/retention/purge';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import { TEND_EVERY_MS, tendRounds } from '@countersign/activities/watches/rounds/tend-rounds';
import { CHORES, listen } from '@countersign/prisma/listen';
import type { Client } from '@temporalio/client';
import { type Chore, startChore } from './chore';
import { startNotifier } from './notifier';
import type { Queues } from './queues';
import type { Settings } from './settings';
import { createRuns } from './temporal-runs';
import { createScheduler } from './temporal-schedules';
import { startTriggers } from './triggers';

// NOTIFY starts most work. This only catches retries, and what a dead worker had claimed.
const oftenMs = 1000;

/** All that a worker does outside Temporal. Resolves once `signal` has aborted and each has ended. */
export async function runChores(
  dependencies: Dependencies,
  { client, queues, settings }: { client: Client; queues: Queues; settings: Settings },
  signal: AbortSignal,
): Promise<void> {
  const { db, env, secrets, log, signer } = dependencies;
  const { reconcileEveryMs, pollEveryMs, ownUrl, deliveryTimings: timings } = settings;
  const runs = createRuns(client, db, queues);
  const scheduler = createScheduler(client, queues.shared);
  const chore = (name: string, everyMs: number, work: () => Promise<void>): Chore =>
    startChore({ name, everyMs, log, signal }, work);

  const outbox = chore('the outbox', oftenMs, () =>
    drainOutbox(db, runs.deliver, (err) => log.warn({ err }, 'could not reach Temporal')),
  );
  const awaited = [
    outbox,
    startNotifier({ db, env, secrets, log, ownUrl, timings }, signal),
    chore('listing packs', oftenMs, createInspector(dependencies)),
    chore('preflights', oftenMs, createForecaster(dependencies)),
    startTriggers({ ...dependencies, scheduler, compareEveryMs: reconcileEveryMs }, signal),
  ];
  const periodic = [
    chore('the reconciler', reconcileEveryMs, () => reconcile(dependencies, runs.whyGone)),
    chore('learning from Receipts', reconcileEveryMs, () => learnFromReceipts(db)),
    chore('retention', reconcileEveryMs, () => purgeExpired(dependencies, Date.now(), signal)),
    chore('the checkpoint', CHECKPOINT_EVERY_MS, () => signCheckpoint(db, signer)),
    chore('tending Playbooks', oftenMs, () => tendPlaybooks(dependencies)),
    chore('tending Rounds', TEND_EVERY_MS, () => tendRounds(db)),
    chore('the poll of pull requests', pollEveryMs / 4, () =>
      pollPullRequests(dependencies, pollEveryMs, signal),
    ),
  ];

  // A vote wakes the outbox alone, so that nothing competes with it.
  const nudge = (payload = CHORES): void => {
    for (const each of payload === CHORES ? awaited : [outbox]) each.nudge();
  };
  await Promise.all([
    listen(settings.databaseUrl, 'outbox', { onNotice: nudge, onConnect: nudge }, signal),
    ...[...awaited, ...periodic].map(({ done }) => done),
  ]);
}
