import type { Transaction } from '@countersign/prisma/client';
import { CHORES, channels } from '@countersign/prisma/listen';

/** PostgreSQL holds the call back until the transaction commits. */
export async function wakeWorkers(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_notify(${channels.outbox}, ${CHORES})`;
}
