import type { Budget, Shortfall, Spend } from '../protocol/budget';

export interface Amount {
  microUsd: number;
  tokens: number;
}

/**
 * The room left in a scope; `Infinity` where it sets no limit, and below zero after an overrun.
 * The room left in several scopes at once is the least of each figure.
 */
export interface Room {
  /** The limit, less what has been settled. */
  unspent: Amount;
  /** That, less what calls under way have reserved. */
  unreserved: Amount;
}

/** So many tokens at a rate. Rates are whole micro-dollars for a million tokens. */
export interface Charge {
  tokens: number;
  rate: number;
}

/** The worst case of one model call. */
export interface Ask {
  input: Charge;
  outputRate: number;
  /** How many replies it asks for, each of which may reach the output limit. */
  replies: number;
  wantedOutputTokens: number;
  /** An output limit below this would pay for the input and buy nothing of use. */
  leastOutputTokens: number;
}

export interface Grant {
  kind: 'grant';
  outputTokens: number;
  reserve: Amount;
  /** Set if the limit is below what was wanted: what to report if the reply is cut short. */
  lowered: Shortfall | null;
}

export type Allowance = Grant | { kind: 'wait' } | { kind: 'refuse'; shortfall: Shortfall };

const million = 1_000_000n;
/** A Shortfall asks for a reply of ordinary length, however high a limit the agent wanted. */
const ordinaryOutputTokens = 8192;
const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const centMicroUsd = 10_000;

/** Summed exactly and rounded up once, so that rounding never lets a cap be passed. */
export function costMicroUsd(charges: Charge[]): number {
  const exact = charges.reduce((sum, each) => sum + BigInt(each.tokens) * BigInt(each.rate), 0n);
  return Math.min(Number((exact + million - 1n) / million), Number.MAX_SAFE_INTEGER);
}

export function worstCase(ask: Ask, outputTokens: number): Amount {
  const output = { tokens: outputTokens * ask.replies, rate: ask.outputRate };
  return { microUsd: costMicroUsd([ask.input, output]), tokens: ask.input.tokens + output.tokens };
}

/**
 * What a call may reserve. Its output limit depends on what is spent and never on what is only
 * reserved: most of a reservation comes back, and no reply should be cut short for want of it.
 */
export function allow(room: Room, ask: Ask): Allowance {
  const byUsd = outputPaidBy(room.unspent.microUsd, ask);
  const byTokens = Math.floor((room.unspent.tokens - ask.input.tokens) / ask.replies);
  const outputTokens = Math.min(ask.wantedOutputTokens, byUsd, byTokens);
  const shortfall = shortfallOf(byUsd <= byTokens ? 'usd' : 'tokens', ask, outputTokens);
  if (outputTokens < Math.min(ask.leastOutputTokens, ask.wantedOutputTokens)) {
    return { kind: 'refuse', shortfall };
  }
  const reserve = worstCase(ask, outputTokens);
  const after = less(room.unreserved, reserve);
  if (after.microUsd < 0 || after.tokens < 0) return { kind: 'wait' };
  const lowered = outputTokens < ask.wantedOutputTokens ? shortfall : null;
  return { kind: 'grant', outputTokens, reserve, lowered };
}

/** What a budget gate proposes: twice the limit, or a round figure that leaves room to work. */
export function raise(budget: Budget, spend: Spend, { dimension, needed }: Shortfall): Budget {
  const raised = (limit: number, spent: number, round: (least: number) => number): number => {
    const least = Math.max(1, spent + 2 * needed);
    return Math.min(2 * limit >= least ? 2 * limit : round(least), Number.MAX_SAFE_INTEGER);
  };
  switch (dimension) {
    case 'usd':
      return { ...budget, microUsd: raised(budget.microUsd, spend.microUsd, roundUsd) };
    case 'time':
      return { ...budget, timeMs: raised(budget.timeMs, spend.timeMs, roundTime) };
    case 'tokens':
      if (budget.tokens === null) return budget;
      return { ...budget, tokens: raised(budget.tokens, spend.tokens, roundCount) };
    case 'turns':
      if (budget.turns === null) return budget;
      return { ...budget, turns: raised(budget.turns, spend.turns - needed, roundCount) };
    case 'calls':
      if (budget.calls === null) return budget;
      return { ...budget, calls: raised(budget.calls, spend.calls, roundCount) };
  }
}

function less(amount: Amount, taken: Amount): Amount {
  return { microUsd: amount.microUsd - taken.microUsd, tokens: amount.tokens - taken.tokens };
}

/** The highest output limit that `microUsd` pays for; -1 if it does not even pay for the input. */
function outputPaidBy(microUsd: number, ask: Ask): number {
  if (microUsd === Number.POSITIVE_INFINITY) return microUsd;
  const forOutput = BigInt(microUsd) * million - BigInt(ask.input.tokens) * BigInt(ask.input.rate);
  if (forOutput < 0n) return -1;
  if (ask.outputRate === 0) return Number.POSITIVE_INFINITY;
  return Number(forOutput / (BigInt(ask.outputRate) * BigInt(ask.replies)));
}

function shortfallOf(dimension: 'usd' | 'tokens', ask: Ask, paidOutputTokens: number): Shortfall {
  const enough = Math.max(ordinaryOutputTokens, ask.leastOutputTokens, 2 * paidOutputTokens);
  const needs = worstCase(ask, Math.min(ask.wantedOutputTokens, enough));
  return { dimension, needed: dimension === 'usd' ? needs.microUsd : needs.tokens };
}

/** Up to 1, 2, 3 or 5 times a power of ten. */
function roundCount(least: number): number {
  const power = 10 ** (String(Math.ceil(least)).length - 1);
  return power * ([1, 2, 3, 5].find((step) => step * power >= least) ?? 10);
}

function roundUsd(leastMicroUsd: number): number {
  return roundCount(Math.max(leastMicroUsd, centMicroUsd));
}

function roundTime(leastMs: number): number {
  if (leastMs <= 30 * second) return roundCount(leastMs / second) * second;
  if (leastMs <= 30 * minute) return roundCount(leastMs / minute) * minute;
  return Math.ceil(leastMs / hour) * hour;
}
