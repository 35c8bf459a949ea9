import type { Prisma, Transaction } from '@countersign/prisma/client';
import type { SuggestionStatus } from '@countersign/workflows/protocol/suggestion';

export type SuggestionRow = Prisma.SuggestionGetPayload<object>;

export interface WithGate extends SuggestionRow {
  gateStatus: string | undefined;
}

export async function withGates(db: Transaction, rows: SuggestionRow[]): Promise<WithGate[]> {
  const ids = rows.flatMap(({ gateId }) => gateId ?? []);
  const gates = ids.length > 0 ? await db.gate.findMany({ where: { id: { in: ids } } }) : [];
  return rows.map((row) => ({
    ...row,
    gateStatus: gates.find(({ id }) => id === row.gateId)?.status,
  }));
}

/** `definition` is the digest of the Watch in force. A gate that lapsed leaves it open again. */
export function statusOf(row: WithGate, definition: string | undefined): SuggestionStatus {
  if (row.gateStatus === 'approved') return 'accepted';
  if (row.status === 'dismissed') return 'dismissed';
  if (row.gateStatus === 'rejected') return 'rejected';
  if (row.definition !== definition || row.status === 'stale') return 'stale';
  return row.gateStatus === 'open' ? 'waiting' : 'open';
}
