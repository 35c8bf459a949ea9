import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '@countersign/prisma/client';
import { Execution } from '@countersign/workflows/protocol/round';
import { getChunks } from './chunks';
import { deliveriesOf, outcomeOf } from './messages';
import { loadRound, type Round } from './round-state';

/** Past a dead notifier's lease on a recipient. */
const PATIENCE_MS = 30_000;
const LOOK_EVERY_MS = 100;

/** Waits until each message has had a try, unless its channel rests for longer than that. */
export async function readBackRound(
  db: Database,
  roundId: string,
  signal: AbortSignal,
): Promise<void> {
  const round = await loadRound(db, roundId);
  if (round.stage !== 'read_back' || round.dryRun) return;
  const rows = await deliveriesOf(db, round, messageKeys(await attempted(db, round)));
  const deadline = new Date(Date.now() + PATIENCE_MS);
  const untried = {
    id: { in: rows.map(({ id }) => id) },
    status: 'pending',
    attempts: 0,
    lane: { availableAt: { lt: deadline } },
  };
  while (new Date() < deadline && (await db.delivery.count({ where: untried })) > 0) {
    await sleep(LOOK_EVERY_MS, null, { signal });
  }
}

/** What has come of the Round's acts by now. */
export async function executionsOf(db: Transaction, round: Round): Promise<Execution[]> {
  const executions = await attempted(db, round);
  if (round.dryRun || executions.length === 0) return executions;
  const rows = await deliveriesOf(db, round, messageKeys(executions));
  return executions.map((execution) => ({
    ...execution,
    ...outcomeOf(round, execution.act.key, rows),
  }));
}

function attempted(db: Transaction, { state }: Round): Promise<Execution[]> {
  return getChunks(db, state.executions ?? [], Execution);
}

function messageKeys(executions: Execution[]): string[] {
  return executions.flatMap(({ act }) => (act.kind === 'advise' ? [] : act.key));
}
