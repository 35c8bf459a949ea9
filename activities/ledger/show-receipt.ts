import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Envelope } from '@countersign/workflows/protocol/receipt';
import type { ReceiptView } from '@countersign/workflows/protocol/views';
import { findGoal } from '../goals/lock-goal';
import { type Caller, requireRight } from '../people/actor';
import { verifyReceipt } from './verify-receipt';

/** The key in force, and after it each that it has replaced. */
export async function readPublicKey(db: Transaction): Promise<string> {
  const keys = await db.signingKey.findMany({ orderBy: { createdAt: 'desc' } });
  return keys.map(({ publicPem }) => publicPem).join('');
}

/** The Goal's Receipt, or the follow-up with that number. */
export async function showReceipt(
  { db, actor }: Caller,
  goalId: string,
  number?: number,
): Promise<ReceiptView> {
  const goal = await findGoal(db, goalId);
  requireRight(actor, 'read', goal.project);
  const row = await db.receipt.findFirst({
    where: number === undefined ? { goalId, run: 0 } : { goalId, number },
  });
  if (!row) {
    const problem =
      number === undefined
        ? `The Goal ${goalId} is still open, so it has no Receipt yet. Wait with: countersign goal wait ${goalId}`
        : `The Goal ${goalId} has no Receipt number ${number}. See its Receipts with: countersign goal show ${goalId}`;
    throw new CountersignError('not_found', problem);
  }
  return {
    digest: row.digest,
    envelope: Envelope.parse(JSON.parse(row.envelope)),
    signature: verifyReceipt(row.envelope, await readPublicKey(db)),
  };
}
