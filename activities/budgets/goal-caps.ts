import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Limits, MEMBER_SCOPE } from '@countersign/workflows/protocol/budget';
import { type Cap, fieldOf, formatAmount } from '@countersign/workflows/rules/budget-caps';
import { budgetOf, readSpend } from './spend';
import { type Spender, totalsOfMember } from './spending';

/** The Goal's own budget. Hold its lock. */
export async function capOfGoal(tx: Transaction, goal: GoalRow): Promise<Cap> {
  const { _sum: open } = await tx.reservation.aggregate({
    where: { goalId: goal.id, status: 'open' },
    _sum: { reservedMicroUsd: true, reservedTokens: true },
  });
  return {
    limit: budgetOf(goal),
    spent: await readSpend(tx, goal),
    reserved: {
      microUsd: Number(open.reservedMicroUsd ?? 0),
      tokens: Number(open.reservedTokens ?? 0),
    },
  };
}

/** The agent's share of it, if the Goal sets one. */
export async function capsOfMember(tx: Transaction, spender: Spender): Promise<Cap[]> {
  const { goal, agent } = spender;
  if (goal.limitPerAgent === null || agent === '') return [];
  const limit = Limits.parse(goal.limitPerAgent);
  const explain: Cap['explain'] = (dimension) => ({
    name: MEMBER_SCOPE,
    text: `${agent} has too little left of the ${formatAmount(dimension, limit[fieldOf[dimension]] ?? 0)} that \`budget.perAgent\` gives it.`,
  });
  return [{ limit, ...(await totalsOfMember(tx, spender)), explain }];
}
