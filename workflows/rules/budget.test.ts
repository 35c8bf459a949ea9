import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { costMicroUsd, raise, worstCase } from './budget';
import { allowUnder, shortfallUnder } from './budget-caps';

const seeded = { seed: 20_261, numRuns: 1000 };
const nothing = { microUsd: 0, tokens: 0 };
const budget = { microUsd: 500_000, tokens: null, timeMs: 3_600_000, turns: null };
const unspent = {
  ...{ microUsd: 0, tokens: 0, timeMs: 0, turns: 0, modelCalls: 0 },
  ...{ estimatedMicroUsd: 0, overrunMicroUsd: 0, unmetered: false },
};
const ask = {
  input: { tokens: 10_000, rate: 3_000_000 },
  outputRate: 15_000_000,
  replies: 1,
  wantedOutputTokens: 4000,
  leastOutputTokens: 256,
};

const caps = (limit, spent, reserved) => [{ limit, spent: { ...unspent, ...spent }, reserved }];
const shortfallBeforeTurn = (limit, spent) =>
  shortfallUnder(caps(limit, spent, nothing), 'time') ??
  shortfallUnder(caps(limit, spent, nothing), 'turns');

const rates = fc.oneof(fc.constant(0), fc.nat(100), fc.nat(80_000_000));
const asks = fc.record({
  input: fc.record({ tokens: fc.nat(50_000), rate: rates }),
  outputRate: rates,
  replies: fc.integer({ min: 1, max: 4 }),
  wantedOutputTokens: fc.integer({ min: 1, max: 64_000 }),
  leastOutputTokens: fc.constantFrom(256, 2048),
});
const budgets = fc
  .record({ microUsd: fc.nat(3_000_000), tokens: fc.option(fc.nat(300_000), { freq: 2 }) })
  .map((limits) => ({ ...budget, ...limits }));
const amounts = fc.record({ microUsd: fc.nat(1_000_000), tokens: fc.nat(100_000) });

describe('allow', () => {
  test('grants what was wanted when it fits', () => {
    expect(allowUnder(caps(budget, nothing, nothing), ask)).toEqual({
      kind: 'grant',
      outputTokens: 4000,
      reserve: { microUsd: 90_000, tokens: 14_000 },
      lowered: null,
    });
  });

  test('lowers the limit for what is spent, waits for what is reserved, refuses below the floor', () => {
    const taken = { microUsd: 455_000, tokens: 0 };
    const shortfall = { dimension: 'usd', needed: 90_000 };
    expect(allowUnder(caps(budget, taken, nothing), ask)).toMatchObject({
      outputTokens: 1000,
      lowered: shortfall,
    });
    expect(allowUnder(caps(budget, nothing, taken), ask)).toEqual({ kind: 'wait' });
    const room = caps(budget, { microUsd: 467_000, tokens: 0 }, nothing);
    expect(allowUnder(room, ask)).toEqual({ kind: 'refuse', shortfall });
  });

  test('a part of a micro-dollar counts as a whole one', () => {
    expect(costMicroUsd([{ tokens: 1, rate: 1 }])).toBe(1);
    expect(costMicroUsd(Array(4).fill({ tokens: 1, rate: 250_000 }))).toBe(1);
  });

  test('no order of calls and settlements passes a limit', () => {
    const steps = fc.array(fc.tuple(asks, fc.boolean(), fc.nat(100)), {
      maxLength: 30,
      size: 'max',
    });
    const property = fc.property(budgets, steps, (limits, calls) => {
      const open = [];
      const settled = [];
      const sum = (all) => ({
        microUsd: all.reduce((total, each) => total + each.microUsd, 0),
        tokens: all.reduce((total, each) => total + each.tokens, 0),
      });
      for (const [call, settleOne, percentUsed] of calls) {
        const allowance = allowUnder(caps(limits, sum(settled), sum(open)), call);
        if (allowance.kind === 'grant') {
          const used = worstCase(call, Math.floor((allowance.outputTokens * percentUsed) / 100));
          open.push({ ...allowance.reserve, used });
        }
        if (allowance.kind === 'wait') expect(open).not.toHaveLength(0);
        expect(sum([...settled, ...open]).microUsd).toBeLessThanOrEqual(limits.microUsd);
        expect(sum([...settled, ...open]).tokens).toBeLessThanOrEqual(limits.tokens ?? Infinity);
        if (settleOne && open.length > 0) settled.push(open.shift().used);
      }
    });
    fc.assert(property, { ...seeded, numRuns: 200 });
  });

  test('a lowered limit is the highest that can be paid', () => {
    const property = fc.property(budgets, asks, (limits, call) => {
      const room = caps(limits, nothing, nothing);
      const allowance = allowUnder(room, call);
      fc.pre(allowance.kind === 'grant' && allowance.lowered !== null);
      const more = worstCase(call, allowance.outputTokens + 1);
      return more.microUsd > limits.microUsd || more.tokens > (limits.tokens ?? Infinity);
    });
    fc.assert(property, { ...seeded, numRuns: 200 });
  });
});

describe('raise', () => {
  test.each([
    ['usd', { microUsd: 480_000 }, 90_000, { microUsd: 1_000_000 }],
    ['usd', { microUsd: 480_000 }, 900_000, { microUsd: 3_000_000 }],
    ['time', { timeMs: 3_600_000 }, 1000, { timeMs: 7_200_000 }],
    ['time', { timeMs: 9_000_000 }, 1000, { timeMs: 10_800_000 }],
    ['turns', { turns: 1 }, 1, { turns: 2 }],
  ])('%s, having spent %o and needing %i, becomes %o', (dimension, spent, needed, raised) => {
    const before = { ...budget, turns: 1 };
    const after = raise(before, { ...unspent, ...spent }, { dimension, needed });
    expect(after).toEqual({ ...before, ...raised });
  });

  test('lets the refused call through, with one raise for each dimension', () => {
    const property = fc.property(budgets, amounts, asks, (first, spent, call) => {
      let limits = first;
      const raised = new Set();
      for (;;) {
        const allowance = allowUnder(caps(limits, spent, nothing), call);
        if (allowance.kind !== 'refuse') return allowance.kind === 'grant';
        if (raised.has(allowance.shortfall.dimension)) return false;
        raised.add(allowance.shortfall.dimension);
        limits = raise(limits, { ...unspent, ...spent }, allowance.shortfall);
      }
    });
    fc.assert(property, seeded);
  });

  test('lets another turn start', () => {
    const used = fc.record({ timeMs: fc.nat(20_000_000), turns: fc.nat(20) });
    const property = fc.property(used, used, (limits, spent) => {
      const spend = { ...unspent, ...spent };
      const shortfall = shortfallBeforeTurn({ ...budget, ...limits }, spend);
      expect(shortfall === null).toBe(spent.timeMs < limits.timeMs && spent.turns < limits.turns);
      if (!shortfall) return;
      const after = shortfallBeforeTurn(raise({ ...budget, ...limits }, spend, shortfall), spend);
      expect(after?.dimension).not.toBe(shortfall.dimension);
    });
    fc.assert(property, seeded);
  });
});
