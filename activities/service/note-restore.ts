import type { Database } from '@countersign/prisma/client';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';

/** An open Goal may have gone on after the backup, so each of its effects is read back first. */
export async function noteRestore(db: Database, takenAt: string): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    await tx.goal.updateMany({ where: { status: { not: 'closed' } }, data: { restored: true } });
    const content = { version: 1, takenAt, reason: `from the backup of ${takenAt}` };
    await recordAdminAct(tx, { type: 'service.restored', actor: 'system', content });
  });
}
