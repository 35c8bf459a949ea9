import type { Budget, Dimension, Spend } from '../protocol/budget';
import { MICRO_USD_PER_USD } from '../protocol/money';

// How amounts read, the same in the CLI, the console and Receipts.

export function usdOf(microUsd: number): number {
  return microUsd / MICRO_USD_PER_USD;
}

/** A budget or a spend as the API answers it: in dollars too. */
export function withUsd<T extends { microUsd: number }>(amounts: T): T & { usd: number } {
  return { ...amounts, usd: usdOf(amounts.microUsd) };
}

/** `$1.50`, or `$0.0042` where cents would hide it. */
export function formatUsd(microUsd: number): string {
  const digits = Math.round(microUsd / 100) % 100 === 0 || microUsd >= MICRO_USD_PER_USD ? 2 : 4;
  if (microUsd > 0 && microUsd < 50) return '<$0.0001';
  return `$${usdOf(microUsd).toFixed(digits)}`;
}

/** The two largest units: `1h 30m`, `45s`, `0.4s`. */
export function formatDuration(ms: number): string {
  if (ms < 10_000) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const parts = [
    { amount: Math.floor(seconds / 86_400), unit: 'd' },
    { amount: Math.floor(seconds / 3600) % 24, unit: 'h' },
    { amount: Math.floor(seconds / 60) % 60, unit: 'm' },
    { amount: seconds % 60, unit: 's' },
  ];
  const first = parts.findIndex((part) => part.amount > 0);
  return parts
    .slice(first, first + 2)
    .filter((part) => part.amount > 0)
    .map((part) => `${part.amount}${part.unit}`)
    .join(' ');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The cost, with what is uncertain about it. */
export function formatCost(spent: Spend): string {
  if (spent.unmetered && spent.microUsd === 0) return 'unmetered';
  const notes = [
    spent.estimatedMicroUsd > 0 && `${formatUsd(spent.estimatedMicroUsd)} estimated`,
    spent.overrunMicroUsd > 0 && `${formatUsd(spent.overrunMicroUsd)} overrun`,
    spent.unmetered && 'plus unmetered work',
  ].filter(Boolean);
  return formatUsd(spent.microUsd) + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
}

export function formatLimit(budget: Budget, dimension: Dimension): string {
  switch (dimension) {
    case 'usd':
      return formatUsd(budget.microUsd);
    case 'time':
      return `${formatDuration(budget.timeMs)} of working time`;
    case 'tokens':
      return budget.tokens === null ? 'any number of tokens' : plural(budget.tokens, 'token');
    case 'turns':
      return budget.turns === null ? 'any number of turns' : plural(budget.turns, 'turn');
    case 'calls':
      return budget.calls === null
        ? 'any number of capability calls'
        : plural(budget.calls, 'capability call');
  }
}

/** `a, b, c and 4 others`. */
export function listed(names: string[], most = 3): string {
  const rest = names.length > most ? ` and ${plural(names.length - most, 'other')}` : '';
  return names.slice(0, most).join(', ') + rest;
}
