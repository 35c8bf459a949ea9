import type { GoalRow } from '@countersign/prisma/client';
import { RunMessage } from '@countersign/workflows/protocol/outbox';
import { sweepAlerts } from '../budgets/alerts';
import { readGate } from '../gates/open-gate';
import type { Dependencies } from '../service/dependencies';
import { failAttempt, leaseOf } from '../turns/lease';
import { LEASE_MS } from '../turns/lease-time';
import { sweepQueue } from '../turns/queue';
import { sweepScratch } from '../work/scratch';
import { closeRun } from './close-run';
import { withGoal } from './lock-goal';

/** How Temporal says that a run's workflow ended; `null` while it is running. */
export type WhyGone = (goal: Pick<GoalRow, 'id' | 'run'>) => Promise<string | null>;

const pageSize = 200;
const mostRunning = 2000;
// Temporal retries a silent attempt long before this, unless no worker can take it.
const deadAfterMs = 3 * LEASE_MS;

/** Mends what a crash, or someone's hand in Temporal, left behind. Any worker may run it at any time. */
export async function reconcile(dependencies: Dependencies, whyGone: WhyGone): Promise<void> {
  const warn = (err: unknown): void =>
    dependencies.log.warn({ err }, 'the reconciler skipped something');
  await sweepScratch(dependencies.home).catch(warn);
  await settleDeadAttempts(dependencies);
  await sweepQueue(dependencies.db).catch(warn);
  await sweepAlerts(dependencies.db).catch(warn);
  await settleOverdueChanges(dependencies).catch(warn);
  const goals = await goalsToLookAt(dependencies);
  // Read after the Goals and before asking Temporal, so that a start is seen in one or the other.
  const starting = await goalsAboutToStart(dependencies);
  for (const goal of goals.filter(({ id }) => !starting.has(id))) {
    const why = await whyGone(goal);
    if (why) await closeOrphan(dependencies, goal, why).catch(warn);
  }
}

/**
 * Each costs a call to Temporal, and thousands may wait for weeks. So it takes a sample of either
 * status: a waiting Goal needs its workflow only once it is voted on, and is then running.
 */
function goalsToLookAt({ db }: Dependencies): Promise<Pick<GoalRow, 'id' | 'run'>[]> {
  return db.$queryRaw`
    (SELECT id, run FROM "Goal" WHERE status = 'running' ORDER BY random() LIMIT ${mostRunning})
    UNION ALL
    (SELECT id, run FROM "Goal" WHERE status = 'waiting' ORDER BY random() LIMIT ${pageSize})`;
}

/** A `change` gate has no Goal to close, so one whose workflow is lost is expired here. */
async function settleOverdueChanges({ db }: Dependencies): Promise<void> {
  const where = { status: 'open', goalId: null, expiresAt: { lt: new Date() } };
  for (const { id } of await db.gate.findMany({ where, take: pageSize })) await readGate(db, id);
}

async function goalsAboutToStart({ db }: Dependencies): Promise<Set<string>> {
  const rows = await db.outbox.findMany({
    where: { message: { path: ['topic'], equals: 'start' } },
  });
  return new Set(rows.map((row) => RunMessage.parse(row.message).goalId));
}

async function closeOrphan(
  dependencies: Dependencies,
  { id: goalId, run }: Pick<GoalRow, 'id' | 'run'>,
  why: string,
): Promise<void> {
  const reason = `Its workflow in Temporal ${why}, so the reconciler closed it. Run it again.`;
  await closeRun(dependencies, { goalId, run, ending: { outcome: 'failed', reason } });
}

async function settleDeadAttempts({ db }: Dependencies): Promise<void> {
  const dead = { status: 'running', heartbeatAt: { lt: new Date(Date.now() - deadAfterMs) } };
  for (const row of await db.turn.findMany({ where: dead, take: pageSize })) {
    const { goalId, number, attempt } = row;
    await withGoal(db, goalId, async (tx) => {
      if ((await tx.turn.count({ where: { goalId, number, attempt, ...dead } })) === 0) return;
      const message = `The worker on turn ${number} went silent. The turn waits for another.`;
      await failAttempt(tx, leaseOf(row), { blame: 'system', message, output: null });
    });
  }
}
