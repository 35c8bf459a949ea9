import { Provider } from '@countersign/workflows/protocol/definitions';
import { expect, test } from 'vitest';
import { preflightModel } from '../gateway/preflight';
import { costOfUsage, findPrice, worstRates } from './prices';

const provider = (fields) => Provider.parse({ kind: 'provider', name: 'p', ...fields });
const anthropic = provider({ api: 'anthropic' });
const none = { input: 0, cacheRead: 0, cacheWrite: 0, longCacheWrite: 0, output: 0 };

test("the provider's own entry comes before the table", () => {
  const own = provider({ api: 'openai', models: { 'gpt-5': { input: 1.1, output: 2 } } });
  const usage = { ...none, input: 500_000, cacheRead: 500_000, output: 1_000_000 };
  expect(costOfUsage(findPrice(own, 'gpt-5'), usage).microUsd).toBe(3_100_000);
  const table = findPrice(provider({ api: 'openai' }), 'gpt-5');
  expect(costOfUsage(table, usage).microUsd).toBe(625_000 + 62_500 + 10_000_000);
});

test('the worst case takes the cache-write price, at the dearest tier in reach', () => {
  const price = findPrice(anthropic, 'claude-sonnet-4-5');
  const rates = (inputTokens, longCache) => worstRates(price, { inputTokens, longCache });
  expect(rates(200_000, false)).toEqual({ input: 3_750_000, output: 15_000_000 });
  expect(rates(200_000, true).input).toBe(6_000_000);
  expect(rates(200_001, false)).toEqual({ input: 7_500_000, output: 22_500_000 });
  const long = { ...none, input: 1000, cacheRead: 200_000, output: 100 };
  expect(costOfUsage(price, long)).toEqual({ microUsd: 6000 + 120_000 + 2250, tokens: 201_100 });
});

test.each([
  ['openai', 'homemade'],
  ['openai', 'constructor'],
  ['openai', 'gpt-4o-search-preview'],
  ['gemini', 'gemini-2.5-flash-image'],
])('%s has no price for %s', (api, model) => {
  expect(findPrice(provider({ api }), model)).toBeNull();
});

test('the preflight refuses an unknown price, and a budget below one call', () => {
  const budget = { microUsd: 1_000_000, tokens: null, timeMs: 1000, turns: null };
  const preflight = (model, limits) => () =>
    preflightModel({ provider: anthropic, model, budget: { ...budget, ...limits } });
  expect(preflight('homemade')).toThrow(/"homemade" is not known.*models: /);
  expect(preflight('claude-sonnet-4-5', { microUsd: 1000 })).toThrow(/below one call.*budget.usd/);
  expect(preflight('claude-sonnet-4-5', { tokens: 100 })).toThrow(/budget.tokens/);
  expect(preflight('claude-sonnet-4-5')).not.toThrow();
});
