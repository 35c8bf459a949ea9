import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Amounts, Limits } from '@countersign/workflows/protocol/budget';
import type { Contract } from '@countersign/workflows/protocol/contract';
import { WRITER } from '@countersign/workflows/protocol/member-names';
import type { Member } from '@countersign/workflows/rules/contract';
import { type Spender, totalsOfMember } from './spending';

// An agent has one role at a time, and never returns to one that it has worked in. So what it has
// spent in a role is all that it has spent since it took it. Hold the Goal's lock.

interface Allotment {
  role: string;
  limit: Limits;
  spentBefore: Amounts;
}

/** From now on, each member may spend what the Contract gives its role. */
export async function holdMembersTo(
  tx: Transaction,
  goal: GoalRow,
  contract: Contract,
): Promise<void> {
  for (const member of contract.members) await allot(tx, { goal, agent: member.agent }, member);
}

/**
 * Gives the agent the role's whole budget, unless it has the role already. The writer has the rest
 * of the Goal's, so when it runs out a person is asked for more.
 */
export async function allot(tx: Transaction, spender: Spender, member: Member): Promise<void> {
  const key = { goalId: spender.goal.id, agent: spender.agent };
  if (member.role === WRITER) {
    await tx.allotment.deleteMany({ where: key });
    return;
  }
  if ((await allotmentOf(tx, spender))?.role === member.role) return;
  const allotted = {
    role: member.role,
    limits: member.budget,
    spentBefore: (await totalsOfMember(tx, spender)).spent,
  };
  await tx.allotment.upsert({
    where: { goalId_agent: key },
    create: { ...key, ...allotted },
    update: allotted,
  });
}

export async function allotmentOf(
  tx: Transaction,
  { goal, agent }: Spender,
): Promise<Allotment | null> {
  const where = { goalId_agent: { goalId: goal.id, agent } };
  const row = await tx.allotment.findUnique({ where });
  if (!row) return null;
  return {
    role: row.role,
    limit: Limits.parse(row.limits),
    spentBefore: Amounts.parse(row.spentBefore),
  };
}
