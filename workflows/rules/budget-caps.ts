import {
  type Amounts,
  Dimension,
  type Limits,
  MICRO_USD_PER_USD,
  type Shortfall,
} from '../protocol/budget';
import { durationMs } from '../protocol/duration';
import { type Allowance, type Amount, type Ask, allow } from './budget';
import { formatDuration, formatUsd, plural } from './wording';

// One piece of work is under several budgets at once: its Goal's, its member's, and the wider ones.

export interface Cap {
  limit: Limits;
  spent: Amounts;
  /** By calls under way. */
  reserved: Amount;
  /** What to tell whoever it stops. The Goal's own budget has none. */
  explain?(dimension: Dimension): NonNullable<Shortfall['scope']>;
}

export const fieldOf = {
  usd: 'microUsd',
  tokens: 'tokens',
  time: 'timeMs',
  turns: 'turns',
  calls: 'calls',
} as const satisfies Record<Dimension, keyof Amounts>;

export const WARNING_SHARE = 0.8;
const leastTimeMs = 1000;

/** A budget as people write it, in the units that are stored. */
export function limitsOf(written: {
  usd?: number;
  tokens?: number;
  time?: string;
  turns?: number;
  calls?: number;
}): Limits {
  const { usd, tokens = null, time, turns = null, calls = null } = written;
  return {
    microUsd: usd === undefined ? null : Math.round(usd * MICRO_USD_PER_USD),
    tokens,
    timeMs: time === undefined ? null : durationMs(time),
    turns,
    calls,
  };
}

/** What a call may reserve in all of them. Of two that are equally tight, the earlier is named. */
export function allowUnder(caps: Cap[], ask: Ask): Allowance {
  const least = (left: (cap: Cap, field: keyof Amount) => number): Amount => ({
    microUsd: Math.min(...caps.map((cap) => left(cap, 'microUsd'))),
    tokens: Math.min(...caps.map((cap) => left(cap, 'tokens'))),
  });
  const room = {
    unspent: least(unspent),
    unreserved: least((cap, field) => unspent(cap, field) - cap.reserved[field]),
  };
  const named = (shortfall: Shortfall): Shortfall => {
    const field = shortfall.dimension === 'usd' ? 'microUsd' : 'tokens';
    const tightest = caps.find((cap) => unspent(cap, field) === room.unspent[field]);
    return blame(tightest, shortfall);
  };
  const allowance = allow(room, ask);
  if (allowance.kind === 'wait') return allowance;
  if (allowance.kind === 'refuse') return { ...allowance, shortfall: named(allowance.shortfall) };
  return { ...allowance, lowered: allowance.lowered && named(allowance.lowered) };
}

/** Dollars and tokens are not judged here: only a model call shows how much of them it needs. */
export function shortfallUnder(caps: Cap[], dimension: 'time' | 'turns'): Shortfall | null {
  const spent = caps.find((cap) => unspent(cap, fieldOf[dimension]) <= 0);
  if (!spent) return null;
  return blame(spent, { dimension, needed: dimension === 'time' ? leastTimeMs : 1 });
}

/** What keeps so many capability calls from being made. */
export function shortfallOfCalls(caps: Cap[], needed: number): Shortfall | null {
  const short = caps.find((cap) => unspent(cap, 'calls') < needed);
  return short ? blame(short, { dimension: 'calls', needed }) : null;
}

/** Each dimension that has a limit, with the share of it that is spent, the fullest first. */
export function sharesOf({ limit, spent }: Pick<Cap, 'limit' | 'spent'>): Share[] {
  return Dimension.options
    .flatMap((dimension) => {
      const most = limit[fieldOf[dimension]];
      if (most === null) return [];
      return [{ dimension, most, share: most === 0 ? 1 : spent[fieldOf[dimension]] / most }];
    })
    .sort((a, b) => b.share - a.share);
}

export interface Share {
  dimension: Dimension;
  most: number;
  share: number;
}

export function formatAmount(dimension: Dimension, amount: number): string {
  if (dimension === 'usd') return formatUsd(amount);
  if (dimension === 'time') return formatDuration(amount);
  return plural(amount, { tokens: 'token', turns: 'turn', calls: 'capability call' }[dimension]);
}

function unspent({ limit, spent }: Cap, field: keyof Amounts): number {
  return (limit[field] ?? Number.POSITIVE_INFINITY) - spent[field];
}

function blame(cap: Cap | undefined, shortfall: Shortfall): Shortfall {
  return cap?.explain ? { ...shortfall, scope: cap.explain(shortfall.dimension) } : shortfall;
}
