import type { Transaction } from '@countersign/prisma/client';
import type { Notice, StoredNotice } from '@countersign/workflows/protocol/notice';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { wakeWorkers } from '../outbox/wake-workers';
import { newId } from '../service/ids';

/** Call it once, in the transaction that makes it true, so that it is stored before it is told. */
export async function announce(tx: Transaction, notice: Notice): Promise<void> {
  const where = { project: projectThatHears(notice.project), kind: 'channel' };
  if (!(await tx.definition.findFirst({ where, select: { name: true } }))) return;
  // Who hears it is worked out later, by a worker, so that a vote never waits for that.
  const content: StoredNotice = { version: 1, notice };
  await tx.announcement.create({ data: { id: newId('notice'), content } });
  await wakeWorkers(tx);
}

/** What concerns the whole organization goes to the default project's channels. */
export function projectThatHears(project: string): string {
  return project === EVERY_PROJECT ? DEFAULT_PROJECT : project;
}
