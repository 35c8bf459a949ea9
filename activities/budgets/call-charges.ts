import type { Database, Transaction } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import { shortfallOfCalls } from '@countersign/workflows/rules/budget-caps';
import { usdOf } from '@countersign/workflows/rules/wording';
import type { Lease } from '../gateway/gateway';
import { findGoal, withGoal } from '../goals/lock-goal';
import { alertOnSpend } from './alerts';
import { capOfGoal, capsOfMember } from './goal-caps';
import { budgetOf, readSpend } from './spend';
import { addSpending } from './spending';
import { budgetsOver, lockScopes, standingsOf } from './wider-budgets';

/** Charges capability calls in every scope before they are made, or none of them. */
export function chargeCalls(
  db: Database,
  { lease, agent }: { lease: Lease; agent: string },
  calls: number,
): Promise<Shortfall | null> {
  return withGoal(db, lease.goalId, async (tx, goal) => {
    const spender = { goal, agent };
    const now = new Date();
    const own = [...(await capsOfMember(tx, spender)), await capOfGoal(tx, goal)];
    const budgets = await budgetsOver(tx, spender, ['calls']);
    await lockScopes(tx, budgets);
    const shortfall = shortfallOfCalls([...own, ...(await standingsOf(tx, budgets, now))], calls);
    if (shortfall) return shortfall;
    await addSpending(tx, spender, now, { calls });
    await alertOnSpend(tx, await standingsOf(tx, budgets, now));
    return null;
  });
}

/** What is left of the Goal's own budget. `calls` is `null` where it sets no limit. */
export async function budgetLeft(
  db: Transaction,
  goalId: string,
): Promise<{ usd: number; timeMs: number; calls: number | null }> {
  const goal = await findGoal(db, goalId);
  const budget = budgetOf(goal);
  const spent = await readSpend(db, goal);
  return {
    usd: usdOf(Math.max(budget.microUsd - spent.microUsd, 0)),
    timeMs: Math.max(budget.timeMs - spent.timeMs, 0),
    calls: budget.calls === null ? null : Math.max(budget.calls - spent.calls, 0),
  };
}
