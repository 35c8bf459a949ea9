import type { GateRow, Transaction } from '@countersign/prisma/client';
import { Decision } from '@countersign/workflows/protocol/gate';
import { leftBehind } from '@countersign/workflows/rules/gate-decision';
import { announce } from '../channels/announce';
import { getObject } from '../ledger/blobs';
import { enqueue, enqueueChange } from '../outbox/outbox';
import { recordAtGate } from './record-at-gate';
import { readStanding } from './standing';

export type Closing = Pick<Decision, 'status'> &
  Partial<Pick<Decision, 'rules' | 'reason' | 'override' | 'choice'>>;

/** Closes an open gate and records the Decision. Needs the gate's lock. */
export async function closeGate(
  tx: Transaction,
  row: GateRow,
  closing: Closing,
  actor?: string,
): Promise<GateRow> {
  const { id, goalId, project } = row;
  const { gate, panel, votes } = await readStanding(tx, row);
  const content: Decision = {
    version: 1,
    gate: id,
    kind: gate.request.kind,
    digest: gate.digest,
    asks: panel.asks,
    votes,
    rules: [],
    reason: null,
    override: null,
    ...closing,
    ...leftBehind(gate.request, { ...closing, votes }),
  };
  const decision = await recordAtGate(tx, row, id, { type: 'gate.decided', content }, actor);
  const data = { status: closing.status, closedAt: new Date(), decision };
  const closed = await tx.gate.update({ where: { id }, data });
  if (goalId) await refreshStatus(tx, goalId);
  await announce(tx, { type: 'gate.decided', project, gateId: id });
  return closed;
}

/** A Goal waits while a gate is open and no turn is under way. Needs the Goal's lock. */
export async function refreshStatus(tx: Transaction, goalId: string): Promise<void> {
  const waits =
    (await tx.gate.count({ where: { goalId, status: 'open' } })) > 0 &&
    (await tx.turn.count({ where: { goalId, status: { not: 'ended' } } })) === 0;
  await tx.goal.updateMany({
    where: { id: goalId, status: { not: 'closed' } },
    data: { status: waits ? 'waiting' : 'running' },
  });
}

export async function closeOpenGates(
  tx: Transaction,
  goalId: string,
  status: 'cancelled' | 'expired',
): Promise<void> {
  for (const row of await tx.gate.findMany({ where: { goalId, status: 'open' } })) {
    await closeGate(tx, row, { status });
  }
}

/** `null` while it is open, and for gates from before rules and overrides could decide. */
export async function readDecision(db: Transaction, row: GateRow): Promise<Decision | null> {
  return row.decision ? getObject(db, row.decision, Decision) : null;
}

/** Has the workflow that waits at the gate look at it again. */
export function wakeGate(tx: Transaction, { id, goalId, run }: GateRow): Promise<void> {
  return goalId ? enqueue(tx, 'wake', { id: goalId, run }) : enqueueChange(tx, id);
}
