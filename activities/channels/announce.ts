import type { Transaction } from '@countersign/prisma/client';
import type { Notice } from '@countersign/workflows/protocol/notice';

/** Call it once, in the transaction that makes it true, so that it is stored before it is told. */
export async function announce(_tx: Transaction, _notice: Notice): Promise<void> {}
