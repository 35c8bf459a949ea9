import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import { Outcome } from '@countersign/workflows/protocol/goal';
import type { PlaybookAddress } from '@countersign/workflows/protocol/playbook-views';
import { streakAfter } from '@countersign/workflows/rules/playbook';
import { pauseOn } from '../pause/paused';
import type { Dependencies } from '../service/dependencies';
import { clearStrikes, countFailure } from './failures';
import { startFollowers } from './followers';
import { hindranceTo } from './hindrance';
import { launch, prepareLaunch } from './launch';
import { requirePlaybook } from './read-playbooks';
import { queuedRunsOf, RunOrder, type RunRow, withPlaybook } from './runs';
import { skipped, skippedFor } from './start-playbook';

const batchSize = 200;

/**
 * Follows up each run whose Goal has ended, then starts those that waited for it. It works from the
 * runs' rows alone, so a crash loses nothing, and any number of workers may do it at once.
 */
export async function tendPlaybooks(
  dependencies: Pick<Dependencies, 'db' | 'workspaces' | 'log'>,
): Promise<void> {
  const { db, log } = dependencies;
  // One Playbook's trouble must not hold up the others.
  const warn = (err: unknown): void => log.warn({ err }, 'could not tend a Playbook');
  const ended = await db.goal.findMany({
    where: { playbookRun: { pending: true }, closedAt: { not: null } },
    orderBy: { closedAt: 'asc' },
    take: batchSize,
  });
  for (const goal of ended) {
    await startFollowers(dependencies, goal)
      .then(() => settle(db, goal))
      .catch(warn);
  }
  const where = { pending: true, status: 'queued' };
  for (const { project, playbook } of await db.playbookRun.groupBy({
    by: ['project', 'playbook'],
    where,
  })) {
    await startNext(db, { project, name: playbook }).catch(warn);
  }
}

function settle(db: Database, goal: GoalRow): Promise<void> {
  const address = { project: goal.project, name: goal.playbook };
  const streak = streakAfter(Outcome.parse(goal.outcome));
  return withPlaybook(db, address, async (tx) => {
    const { count } = await tx.playbookRun.updateMany({
      where: { goalId: goal.id, pending: true },
      data: { pending: false, strike: streak === 'longer' },
    });
    if (count === 0) return;
    if (streak === 'over') await clearStrikes(tx, address);
    if (streak === 'longer')
      await countFailure(tx, address, `${goal.id}, ${goal.outcome}. ${goal.reason}`);
  });
}

/** The oldest queued run, once the one before has been settled. A pause keeps the queue as it is. */
function startNext(db: Database, address: PlaybookAddress): Promise<void> {
  const { project, name: playbook } = address;
  return withPlaybook(db, address, async (tx) => {
    const underWay = { project, playbook, pending: true, status: 'started' };
    if ((await tx.playbookRun.count({ where: underWay })) > 0) return;
    const queued = await tx.playbookRun.findMany({
      where: queuedRunsOf(address),
      orderBy: { sequence: 'asc' },
    });
    const pausedWatches = new Set<string>();
    for (const run of queued) {
      const watch = RunOrder.parse(run.order).watch ?? '';
      if (
        pausedWatches.has(watch) ||
        (await pauseOn(tx, { project, agent: '', playbook, watch }))
      ) {
        pausedWatches.add(watch);
        continue;
      }
      const data = await startQueued(tx, run).catch(skippedFor);
      await tx.playbookRun.update({ where: { id: run.id }, data });
      if (data.strike) await countFailure(tx, address, data.reason ?? '');
      if (data.status === 'started') return;
    }
  });
}

/** It takes the version that is in force now. */
async function startQueued(tx: Transaction, run: RunRow): Promise<Partial<Omit<RunRow, 'order'>>> {
  const address = { project: run.project, name: run.playbook };
  const order = RunOrder.parse(run.order);
  const found = await requirePlaybook(tx, address);
  const hindrance = await hindranceTo(tx, address, order.watch);
  if (hindrance) return skipped(hindrance);
  const started = await launch(tx, await prepareLaunch(tx, found, { run: run.id, order }));
  return { ...started, version: found.version, digest: found.digest };
}
