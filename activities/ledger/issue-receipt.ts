import type { GoalRow, Transaction } from '@countersign/prisma/client';
import type { Ending } from '@countersign/workflows/protocol/goal';
import { statementOf } from '@countersign/workflows/rules/receipt';
import { budgetOf, readSpend, readTurnCosts } from '../budgets/spend';
import { readStory } from './chain';
import { canonicalJson, digestOfBytes } from './digest';
import type { Signer } from './signing-key';

/** Held until the commit, so that numbers have no gaps and the chain no forks. */
export async function lockReceipts(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.receipts'))`;
}

/** Signs the Goal's story so far, numbered and chained to the Receipt before. Needs the Goal's lock. */
export async function issueReceipt(
  tx: Transaction,
  signer: Signer,
  goal: GoalRow,
  ending: Ending,
): Promise<void> {
  const story = await readStory(tx, goal.id);
  const spent = await readSpend(tx, goal);
  const costs = goal.run === 0 ? await readTurnCosts(tx, goal.id) : [];
  const installation = await tx.installation.findFirstOrThrow();
  const head = await tx.ledgerEntry.findFirstOrThrow({
    where: { chain: goal.id },
    orderBy: { sequence: 'desc' },
  });
  const select = { number: true, digest: true };
  const first = await tx.receipt.findFirst({ where: { goalId: goal.id, run: 0 }, select });

  await lockReceipts(tx);
  const previous = await tx.receipt.findFirst({ orderBy: { number: 'desc' }, select });
  const number = (previous?.number ?? 0) + 1;
  const statement = statementOf(story, {
    installation: installation.id,
    number,
    previous: previous?.digest ?? null,
    follows: first?.digest ?? null,
    head: head.digest,
    ending,
    budget: budgetOf(goal),
    spent,
    costs,
  });
  const payload = Buffer.from(canonicalJson(statement));
  await tx.receipt.create({
    data: {
      number,
      goalId: goal.id,
      run: goal.run,
      ...ending,
      digest: digestOfBytes(payload),
      envelope: JSON.stringify((await signer.inForce(tx)).seal(payload)),
    },
  });
}
