import type { Database, Transaction } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import { sharesOf, WARNING_SHARE } from '@countersign/workflows/rules/budget-caps';
import { formatRenewal } from '@countersign/workflows/rules/budget-period';
import { announce } from '../channels/announce';
import { allowanceOf, readBudgets, type Standing, standingsOf, titleOf } from './wider-budgets';

/** Tells of each budget that has reached 80% or 100%, unless that was told in this period. */
export async function alertOnSpend(tx: Transaction, standings: Standing[]): Promise<void> {
  for (const standing of standings) {
    const [fullest] = sharesOf(standing);
    if (!fullest || fullest.share < WARNING_SHARE) continue;
    const allowance = allowanceOf(standing, fullest.dimension);
    const spent = fullest.share >= 1 ? 'all' : `${Math.floor(fullest.share * 100)}%`;
    const renewal = formatRenewal(standing.period.end, standing.timezone);
    const text = `${titleOf(standing)} has spent ${spent} of its ${allowance}. It renews on ${renewal}.`;
    await alertOnce(tx, standing, fullest.share >= 1 ? 'budget.exhausted' : 'budget.warning', text);
  }
}

/** A call must fit whole, so a budget in dollars or tokens stops work a little short of 100%. */
export async function alertOnRefusal(
  tx: Transaction,
  standings: Standing[],
  { dimension, scope }: Shortfall,
): Promise<void> {
  if (!scope) return;
  const spent = standings.find((standing) => standing.explain?.(dimension).text === scope.text);
  if (spent) await alertOnce(tx, spent, 'budget.exhausted', scope.text);
}

/** Catches what no call brought about: a lowered limit, or the calls of a dead worker. */
export async function sweepAlerts(db: Database): Promise<void> {
  for (const standing of await standingsOf(db, await readBudgets(db), new Date())) {
    await db.$transaction((tx) => alertOnSpend(tx, [standing]));
  }
}

async function alertOnce(
  tx: Transaction,
  { digest, period, scope }: Standing,
  type: 'budget.warning' | 'budget.exhausted',
  text: string,
): Promise<void> {
  if (period.end <= new Date()) return;
  const data = { digest, periodStart: period.start, type };
  const { count } = await tx.budgetAlert.createMany({ data, skipDuplicates: true });
  if (count > 0) await announce(tx, { type, project: scope.project, text, path: '/admin/budgets' });
}
