import type { Prisma, Transaction } from '@countersign/prisma/client';
import type { DecisionFilter } from '@countersign/workflows/protocol/decision-views';
import { Decision } from '@countersign/workflows/protocol/gate';
import { isAskedFor } from '@countersign/workflows/rules/decided';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { getObjects } from '../ledger/blobs';
import { type Reader, requireRight } from '../people/actor';

const batchSize = 1000;

/** A gate's place in the order of closing. */
export interface Place {
  id: string;
  closedAt: Date;
}

interface ClosedGate {
  id: string;
  goalId: string | null;
  decision: string | null;
}

/**
 * Looks at the `most` gates that closed last, or last before a place. `next` is where it stopped, if
 * there may be more. Whoever may read a project may read its Decisions, as on each gate's page.
 */
export async function findDecisions(
  { db, actor }: Reader,
  filter: DecisionFilter,
  { most, before }: { most: number; before?: Place },
): Promise<{ decisions: Decision[]; next: Place | null }> {
  const { project, kind, status, since, until } = filter;
  if (project) requireRight(actor, 'read', project);
  const projects = project ? [project] : projectsWith(actor, 'read');
  const where: Prisma.GateWhereInput = {
    project: projects && { in: projects },
    kind,
    status,
    closedAt: { not: null, gte: since, lt: until },
    OR: before && [
      { closedAt: { lt: before.closedAt } },
      { closedAt: before.closedAt, id: { lt: before.id } },
    ],
  };
  const rows = await db.gate.findMany({
    where,
    select: { id: true, goalId: true, closedAt: true, decision: true },
    orderBy: [{ closedAt: 'desc' }, { id: 'desc' }],
    take: most,
  });
  const decisions: Decision[] = [];
  for (let start = 0; start < rows.length; start += batchSize) {
    const batch = await readDecisions(db, rows.slice(start, start + batchSize));
    decisions.push(...batch.filter((decision) => isAskedFor(decision, filter)));
  }
  const last = rows[most - 1];
  return { decisions, next: last?.closedAt ? { id: last.id, closedAt: last.closedAt } : null };
}

async function readDecisions(db: Transaction, rows: ClosedGate[]): Promise<Decision[]> {
  const digests: string[] = [];
  for (const row of rows) digests.push(row.decision ?? (await digestInLedger(db, row)));
  const pairs = await getObjects(db, digests, (digest) => digest, Decision);
  return pairs.map(([, decision]) => decision);
}

/** The row of a gate from before rules could decide does not name its Decision. */
async function digestInLedger(db: Transaction, { id, goalId }: ClosedGate): Promise<string> {
  const where = { chain_key: { chain: goalId ?? '', key: `gate.decided/${id}` } };
  return (await db.ledgerEntry.findUniqueOrThrow({ where })).content;
}
