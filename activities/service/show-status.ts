import { channels } from '@countersign/prisma/listen';
import { CHECKPOINT_CHAIN } from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { ServiceStatus } from '@countersign/workflows/protocol/service-status';
import { projectsWith, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import type { Reader } from '../people/actor';

export async function showStatus({ db, actor }: Reader): Promise<ServiceStatus> {
  const refusal = whyNotAnyAdmin(actor);
  if (refusal) throw new CountersignError('forbidden', refusal);
  const projects = projectsWith(actor, 'administer');
  const project = projects && { in: projects };
  // Each worker, and nothing else, holds one connection that listens for the outbox.
  const listeners = await db.$queryRaw<unknown[]>`
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND query = ${`LISTEN ${channels.outbox}`}`;
  const checkpoint = await db.ledgerEntry.findFirst({
    where: { chain: CHECKPOINT_CHAIN },
    orderBy: { sequence: 'desc' },
  });
  return {
    workers: listeners.length,
    undelivered: await db.outbox.count({ where: { attempts: { gt: 1 } } }),
    checkpointAt: checkpoint?.at.toISOString() ?? null,
    running: await db.goal.count({ where: { project, status: 'running' } }),
    open: await db.gate.count({ where: { project, status: 'open' } }),
    stranded: await db.gate.count({ where: { project, status: 'open', stranded: true } }),
  };
}
