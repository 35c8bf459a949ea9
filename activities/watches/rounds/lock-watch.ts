import type { Database, Prisma, Transaction } from '@countersign/prisma/client';
import { FIRST_STATE } from '@countersign/workflows/rules/watch/state';
import { newId } from '../../service/ids';

export type WatchRow = Prisma.WatchGetPayload<object>;

/** Every write about a Watch holds its row: a Round against a person, a push against a Round. */
export function withWatch<T>(
  db: Database,
  watchId: string,
  change: (tx: Transaction, row: WatchRow) => Promise<T>,
): Promise<T> {
  return db.$transaction(async (tx) => change(tx, await lockWatch(tx, watchId)));
}

export async function lockWatch(tx: Transaction, id: string): Promise<WatchRow> {
  await tx.$executeRaw`SELECT 1 FROM "Watch" WHERE id = ${id} FOR NO KEY UPDATE`;
  return tx.watch.findUniqueOrThrow({ where: { id } });
}

/** The row is made when it is first needed, and outlives the definition. */
export async function lockWatchNamed(
  tx: Transaction,
  project: string,
  name: string,
): Promise<WatchRow> {
  const data = { id: newId('watch'), project, name, state: FIRST_STATE };
  await tx.watch.createMany({ data, skipDuplicates: true });
  const { id } = await tx.watch.findUniqueOrThrow({ where: { project_name: { project, name } } });
  return lockWatch(tx, id);
}
