import type { GateRow, Transaction } from '@countersign/prisma/client';
import { type Decision, Gate, Verb, type Vote } from '@countersign/workflows/protocol/gate';
import { getObject } from '../ledger/blobs';
import { record } from '../ledger/chain';
import { personOf } from '../people/actor';

/** Closes an open gate and records the Decision. Needs the Goal's lock. */
export async function closeGate(
  tx: Transaction,
  row: GateRow,
  status: Decision['status'],
  actor?: string,
): Promise<void> {
  const { id, digest, asks, request } = await getObject(tx, row.content, Gate);
  const votes = await readVotes(tx, id);
  const content: Decision = {
    version: 1,
    gate: id,
    kind: request.kind,
    digest,
    status,
    asks,
    votes,
  };
  await record(tx, row.goalId, id, { type: 'gate.decided', content }, actor);
  await tx.gate.update({ where: { id }, data: { status, closedAt: new Date() } });
  await tx.goal.update({ where: { id: row.goalId }, data: { status: 'running' } });
}

export async function closeOpenGates(
  tx: Transaction,
  goalId: string,
  status: 'cancelled' | 'expired',
): Promise<void> {
  for (const row of await tx.gate.findMany({ where: { goalId, status: 'open' } })) {
    await closeGate(tx, row, status);
  }
}

export async function readVotes(db: Transaction, gateId: string): Promise<Vote[]> {
  const rows = await db.vote.findMany({
    where: { gateId },
    include: { user: true },
    orderBy: { castAt: 'asc' },
  });
  return rows.map(({ user, verb, comment, castAt }) => ({
    by: personOf(user),
    verb: Verb.parse(verb),
    comment,
    at: castAt.toISOString(),
  }));
}
