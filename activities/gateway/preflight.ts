import type { Budget } from '@countersign/workflows/protocol/budget';
import type { Provider } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Amount, worstCase } from '@countersign/workflows/rules/budget';
import { formatUsd, plural } from '@countersign/workflows/rules/wording';
import { findPrice, type Price, unknownPriceMessage, worstRates } from '../budgets/prices';
import { callLimits } from './call-limits';

/** Refuses, before anything is spent, an agent that could not make even the smallest call. */
export function preflightModel(request: {
  provider: Provider;
  model: string | null;
  budget: Budget;
}): void {
  const { provider, model, budget } = request;
  // Such an agent names a model in each call, and is judged then.
  if (model === null) return;
  const price = findPrice(provider, model);
  if (!price) throw new CountersignError('refused', unknownPriceMessage(provider, model));
  const smallest = smallestCall(price);
  if (smallest.microUsd > budget.microUsd) {
    throw new CountersignError(
      'refused',
      `A budget of ${formatUsd(budget.microUsd)} is below one call to the model "${model}", ` +
        `which reserves at least ${formatUsd(smallest.microUsd)}. Raise budget.usd in the Goal.`,
      { field: 'budget.usd' },
    );
  }
  if (budget.tokens !== null && smallest.tokens > budget.tokens) {
    throw new CountersignError(
      'refused',
      `A budget of ${plural(budget.tokens, 'token')} is below one call to the model "${model}", ` +
        `which reserves at least ${smallest.tokens}. Raise budget.tokens in the Goal.`,
      { field: 'budget.tokens' },
    );
  }
}

function smallestCall(price: Price): Amount {
  const inputTokens = callLimits.templateTokens;
  const rates = worstRates(price, { inputTokens, longCache: false });
  const outputTokens = Math.min(callLimits.leastOutputTokens, price.maxOutputTokens ?? Infinity);
  const ask = {
    input: { tokens: inputTokens, rate: rates.input },
    outputRate: rates.output,
    replies: 1,
    wantedOutputTokens: outputTokens,
    leastOutputTokens: outputTokens,
  };
  return worstCase(ask, outputTokens);
}
