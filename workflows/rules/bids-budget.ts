import type { RoleClaim } from '../protocol/arena';
import { type Budget, type Limits, MICRO_USD_PER_USD, type Spend } from '../protocol/budget';

// How what is left of a Goal's budget is shared out in a bid.

/** Of what is left, in each dimension. */
const WRITER_LEAST_SHARE = 1 / 2;
const UNSTATED_SHARE = 1 / 5;

const fields = ['microUsd', 'timeMs', 'tokens', 'turns', 'calls'] as const;
type Field = (typeof fields)[number];

export function budgetLeft(budget: Budget, spent: Pick<Spend, Field>): Budget {
  return mapped(budget, (limit, field) => Math.max(0, limit - spent[field]));
}

/** What it asked for, or a fifth of what is left. Nothing can be done with zero, so that is no ask. */
export function budgetOfClaim({ budget }: RoleClaim, left: Budget, perAgent: Limits): Budget {
  const asked: Partial<Record<Field, number>> = {
    microUsd: (budget.usd ?? 0) * MICRO_USD_PER_USD,
    timeMs: (budget.minutes ?? 0) * 60_000,
  };
  return capped(
    mapped(left, (limit, field) => {
      const share = Math.ceil(asked[field] || limit * UNSTATED_SHARE);
      return field === 'turns' || field === 'timeMs' ? Math.max(1, share) : share;
    }),
    perAgent,
  );
}

export function leavesWriterEnough(members: Budget[], left: Budget): boolean {
  return fields.every((field) => {
    const limit = left[field];
    return limit === null || total(members, field) <= limit * (1 - WRITER_LEAST_SHARE);
  });
}

function total(budgets: Budget[], field: Field): number {
  return budgets.reduce((sum, budget) => sum + (budget[field] ?? 0), 0);
}

export function capped(budget: Budget, most: Limits): Budget {
  const least = mapped(budget, (limit, field) => Math.min(limit, most[field] ?? limit));
  const { tokens, turns, calls } = least;
  return {
    ...least,
    tokens: tokens ?? most.tokens,
    turns: turns ?? most.turns,
    calls: calls ?? most.calls,
  };
}

/** A dimension with no limit stays so. */
function mapped(budget: Budget, change: (limit: number, field: Field) => number): Budget {
  const optional = (field: Field): number | null => {
    const limit = budget[field];
    return limit === null ? null : change(limit, field);
  };
  return {
    microUsd: change(budget.microUsd, 'microUsd'),
    timeMs: change(budget.timeMs, 'timeMs'),
    tokens: optional('tokens'),
    turns: optional('turns'),
    calls: optional('calls'),
  };
}
