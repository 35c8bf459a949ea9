import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import { OutboxMessage, type RunMessage } from '@countersign/workflows/protocol/outbox';

const batchSize = 50;
// A worker that dies holding a batch delays it by this much.
const leaseMs = 5000;
const longestBackoffMs = 30_000;

/** Call it in the transaction that makes the change, so that the two are kept or lost together. */
export async function enqueue(
  tx: Transaction,
  topic: RunMessage['topic'],
  goal: Pick<GoalRow, 'id' | 'run'>,
): Promise<void> {
  const message: OutboxMessage = { version: 1, topic, goalId: goal.id, run: goal.run };
  await tx.outbox.create({ data: { message } });
}

export async function enqueueChange(tx: Transaction, gateId: string): Promise<void> {
  const message: OutboxMessage = { version: 1, topic: 'change', gateId };
  await tx.outbox.create({ data: { message } });
}

export async function enqueueRound(tx: Transaction, roundId: string): Promise<void> {
  const message: OutboxMessage = { version: 1, topic: 'round', roundId };
  await tx.outbox.create({ data: { message } });
}

/** Delivers all that is due, each at least once. Any number of workers may drain at once. */
export async function drainOutbox(
  db: Database,
  deliver: (message: OutboxMessage) => Promise<void>,
  onFailure: (error: unknown) => void,
): Promise<void> {
  for (;;) {
    // A claim or a removal that a crash loses only has its message delivered again, so neither waits for the disk.
    const rows = await db.$queryRaw<{ id: bigint; message: unknown; attempts: number }[]>`
      WITH unflushed AS (SELECT set_config('synchronous_commit', 'off', true))
      UPDATE "Outbox" SET attempts = attempts + 1, "availableAt" = ${new Date(Date.now() + leaseMs)}
      FROM unflushed WHERE id IN (
        SELECT id FROM "Outbox" WHERE attempts = 0 OR "availableAt" <= ${new Date()}
        ORDER BY id LIMIT ${batchSize} FOR UPDATE SKIP LOCKED)
      RETURNING id, message, attempts`;
    await Promise.all(
      rows.map(async ({ id, message, attempts }) => {
        try {
          await deliver(OutboxMessage.parse(message));
          await db.$executeRaw`
            DELETE FROM "Outbox" USING set_config('synchronous_commit', 'off', true) WHERE id = ${id}`;
        } catch (error) {
          onFailure(error);
          const backoffMs = Math.min(250 * 2 ** attempts, longestBackoffMs);
          const availableAt = new Date(Date.now() + backoffMs);
          await db.outbox.updateMany({ where: { id }, data: { availableAt } });
        }
      }),
    );
    if (rows.length < batchSize) return;
  }
}
