import type { Database, Transaction } from '@countersign/prisma/client';
import type { Amounts, Shortfall } from '@countersign/workflows/protocol/budget';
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

/** What is left of the Goal's budget and of the agent's shares. `calls` is `null` with no limit. */
export async function budgetLeft(
  db: Transaction,
  goalId: string,
  agent = '',
): Promise<{ usd: number; timeMs: number; calls: number | null }> {
  const goal = await findGoal(db, goalId);
  const own = { limit: budgetOf(goal), spent: await readSpend(db, goal) };
  const caps = [own, ...(await capsOfMember(db, { goal, agent }))];
  const left = (field: keyof Amounts): number => {
    const rooms = caps.map(({ limit, spent }) => (limit[field] ?? Infinity) - spent[field]);
    return Math.max(Math.min(...rooms), 0);
  };
  return {
    usd: usdOf(left('microUsd')),
    timeMs: left('timeMs'),
    calls: Number.isFinite(left('calls')) ? left('calls') : null,
  };
}
