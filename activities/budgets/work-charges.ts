import type { Transaction } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import { shortfallUnder } from '@countersign/workflows/rules/budget-caps';
import { alertOnSpend } from './alerts';
import { capOfGoal, capsOfMember } from './goal-caps';
import { addSpending, type Spender } from './spending';
import { budgetsOver, lockScopes, standingsOf } from './wider-budgets';

// Working time and turns. Hold the Goal's lock for each of these.

/** What keeps a turn from starting. If nothing does, a wider budget's last turn is ours to charge. */
export async function shortfallBeforeTurn(
  tx: Transaction,
  spender: Spender,
  { counted }: { counted: boolean },
): Promise<Shortfall | null> {
  // The member's comes first: no raise of the Goal's budget would let this agent go on.
  const own = [...(await capsOfMember(tx, spender)), await capOfGoal(tx, spender.goal)];
  const budgets = await budgetsOver(tx, spender, ['time', 'turns']);
  await lockScopes(tx, budgets);
  const caps = [...own, ...(await standingsOf(tx, budgets, new Date()))];
  return shortfallUnder(caps, 'time') ?? (counted ? shortfallUnder(caps, 'turns') : null);
}

export async function chargeTurn(tx: Transaction, spender: Spender): Promise<void> {
  const now = new Date();
  await addSpending(tx, spender, now, { turns: 1 });
  await alertOnSpend(tx, await standingsOf(tx, await budgetsOver(tx, spender, ['turns']), now));
}

/** Charges time that has passed, and answers which budget other than the Goal's has none left. */
export async function chargeTime(
  tx: Transaction,
  spender: Spender,
  timeMs: number,
): Promise<Shortfall | null> {
  const spentTimeMs = { increment: timeMs };
  await tx.goal.update({ where: { id: spender.goal.id }, data: { spentTimeMs } });
  await addSpending(tx, spender, new Date(), { timeMs });
  return shortfallOfTime(tx, spender);
}

export async function shortfallOfTime(
  tx: Transaction,
  spender: Spender,
): Promise<Shortfall | null> {
  const wider = await standingsOf(tx, await budgetsOver(tx, spender, ['time']), new Date());
  await alertOnSpend(tx, wider);
  return shortfallUnder([...(await capsOfMember(tx, spender)), ...wider], 'time');
}
