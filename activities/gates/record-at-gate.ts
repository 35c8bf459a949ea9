import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { GoalEvent } from '@countersign/workflows/protocol/ledger';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { record, recordAdminAct } from '../ledger/chain';

/** Adds to the chain of the gate's Goal or, if it has none, to the admin chain. Needs its lock. */
export function recordAtGate(
  tx: Transaction,
  { goalId, project }: Pick<GateRow, 'goalId' | 'project'>,
  key: string,
  event: GoalEvent,
  actor = 'system',
): Promise<Digest> {
  if (goalId) return record(tx, goalId, key, event, actor);
  return recordAdminAct(tx, { type: event.type, actor, content: { ...event.content, project } });
}
