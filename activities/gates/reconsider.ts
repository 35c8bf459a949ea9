import type { Database } from '@countersign/prisma/client';
import { mustStop } from '../goals/stop-goal';
import { wakeGate } from './close-gate';
import { withGate } from './find-gate';
import { settleGate } from './settle-gate';

/**
 * Voids the votes of those who may no longer cast them, and escalates what nobody left can approve.
 * Call it after the transaction that changed people, since it takes each gate's own lock.
 */
export async function reconsiderOpenGates(db: Database): Promise<void> {
  for (const { id } of await db.gate.findMany({
    where: { status: 'open' },
    select: { id: true },
  })) {
    await withGate(db, id, async (tx, row, goal) => {
      if (goal && mustStop(goal)) return;
      const settled = await settleGate(tx, row, Date.now());
      if (settled.status !== row.status) await wakeGate(tx, row);
    });
  }
}
