import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { type Amounts, Limits } from '@countersign/workflows/protocol/budget';
import { MEMBER_SCOPE } from '@countersign/workflows/protocol/member-names';
import { type Cap, fieldOf, formatAmount } from '@countersign/workflows/rules/budget-caps';
import { allotmentOf } from './allotments';
import { budgetOf, totalsOfGoal } from './spend';
import { type Spender, totalsOfMember } from './spending';

/** The Goal's own budget. Hold its lock. */
export async function capOfGoal(tx: Transaction, goal: GoalRow): Promise<Cap> {
  return { limit: budgetOf(goal), ...(await totalsOfGoal(tx, goal)) };
}

/** The agent's shares of it: the one that the Goal sets, and that of its role in the Contract. */
export async function capsOfMember(tx: Transaction, spender: Spender): Promise<Cap[]> {
  const { goal, agent } = spender;
  if (agent === '') return [];
  const allotment = await allotmentOf(tx, spender);
  if (goal.limitPerAgent === null && !allotment) return [];
  const { spent, reserved } = await totalsOfMember(tx, spender);
  const caps: Cap[] = [];
  if (goal.limitPerAgent !== null) {
    const limit = Limits.parse(goal.limitPerAgent);
    const explain = explaining(agent, limit, '`budget.perAgent` gives it');
    caps.push({ limit, spent, reserved, explain });
  }
  if (allotment) {
    const { role, limit, spentBefore } = allotment;
    const explain = explaining(agent, limit, `the Contract gives the role "${role}"`);
    caps.push({ limit, spent: less(spent, spentBefore), reserved, explain });
  }
  return caps;
}

function explaining(agent: string, limit: Limits, source: string): Cap['explain'] {
  return (dimension) => {
    const amount = formatAmount(dimension, limit[fieldOf[dimension]] ?? 0);
    return {
      name: MEMBER_SCOPE,
      text: `${agent} has too little left of the ${amount} that ${source}.`,
    };
  };
}

function less(spent: Amounts, before: Amounts): Amounts {
  return {
    microUsd: spent.microUsd - before.microUsd,
    tokens: spent.tokens - before.tokens,
    timeMs: spent.timeMs - before.timeMs,
    turns: spent.turns - before.turns,
    calls: spent.calls - before.calls,
  };
}
