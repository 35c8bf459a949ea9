import type { Database } from '@countersign/prisma/client';
import { memberIn } from '@countersign/workflows/rules/contract';
import { allot } from '../budgets/allotments';
import { withGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';

/** Whoever takes over a role gets that role's budget, whatever it has spent in another. */
export function assignRole(
  db: Database,
  { goalId, agent, role }: { goalId: string; agent: string; role: string },
): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    const member = memberIn(await readStory(tx, goalId, ['contract.signed']), role);
    if (!member) throw new Error(`The Contract of ${goalId} has no role "${role}"`);
    await allot(tx, { goal, agent }, member);
  });
}
