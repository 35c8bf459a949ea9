import type { Transaction } from '@countersign/prisma/client';
import type { Dimension, Limits } from '@countersign/workflows/protocol/budget';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import {
  type Cap,
  fieldOf,
  formatAmount,
  limitsOf,
} from '@countersign/workflows/rules/budget-caps';
import {
  formatRenewal,
  type Period,
  periodAround,
} from '@countersign/workflows/rules/budget-period';
import {
  covers,
  describeScope,
  type Scope,
  scopeNamed,
  workOf,
} from '@countersign/workflows/rules/budget-scope';
import { getObjects } from '../ledger/blobs';
import { readSettings } from '../settings/read-settings';
import { type Spender, totalsOfScope } from './spending';

export interface BudgetInForce {
  definition: WiderBudget;
  digest: Digest;
  scope: Scope;
  limit: Limits;
}

/** A budget, with what has been spent of it in one period. */
export interface Standing extends BudgetInForce, Cap {
  period: Period;
  timezone: string;
}

const widestFirst = ['organization', 'project', 'watch', 'playbook', 'agent'];

/** The widest first, which is also the order in which they are locked. */
export async function readBudgets(db: Transaction): Promise<BudgetInForce[]> {
  const rows = await db.definition.findMany({
    where: { kind: 'budget' },
    orderBy: { name: 'asc' },
  });
  if (rows.length === 0) return [];
  const depthOf = ({ definition }: BudgetInForce): number =>
    widestFirst.findIndex((kind) => definition.scope.startsWith(kind));
  return (await getObjects(db, rows, (row) => row.digest, WiderBudget))
    .map(([{ digest }, definition]) => ({
      definition,
      digest,
      scope: scopeNamed(definition.scope, definition.project),
      limit: limitsOf(definition),
    }))
    .sort((a, b) => depthOf(a) - depthOf(b));
}

/** Those that limit this spender in any of these dimensions. */
export async function budgetsOver(
  db: Transaction,
  { goal, agent }: Spender,
  dimensions: Dimension[],
): Promise<BudgetInForce[]> {
  return (await readBudgets(db)).filter(
    ({ scope, limit }) =>
      covers(scope, workOf(goal, agent)) &&
      dimensions.some((dimension) => limit[fieldOf[dimension]] !== null),
  );
}

/** Until the transaction ends, nobody else can be granted anything in these scopes. */
export async function lockScopes(tx: Transaction, budgets: BudgetInForce[]): Promise<void> {
  const keys = budgets.map(
    ({ definition, scope }) => `countersign.budget/${scope.project}/${definition.scope}`,
  );
  for (const key of new Set(keys)) {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
  }
}

export async function standingsOf(
  db: Transaction,
  budgets: BudgetInForce[],
  at: Date,
): Promise<Standing[]> {
  if (budgets.length === 0) return [];
  const { timezone } = await readSettings(db);
  const standings: Standing[] = [];
  for (const budget of budgets) {
    const period = periodAround(at, budget.definition.period, timezone);
    standings.push({
      ...budget,
      ...(await totalsOfScope(db, budget.scope, period)),
      period,
      timezone,
      explain: (dimension) => ({
        name: budget.definition.scope,
        text: `${titleOf(budget)} has too little left of its ${allowanceOf(budget, dimension)}. It renews on ${formatRenewal(period.end, timezone)}.`,
      }),
    });
  }
  return standings;
}

export function titleOf({ definition, scope }: BudgetInForce): string {
  return `The budget "${definition.name}" of ${describeScope(scope)}`;
}

/** `$500.00 a month`. */
export function allowanceOf({ definition, limit }: BudgetInForce, dimension: Dimension): string {
  const amount = formatAmount(dimension, limit[fieldOf[dimension]] ?? 0);
  return `${amount}${dimension === 'time' ? ' of working time' : ''} a ${definition.period}`;
}
