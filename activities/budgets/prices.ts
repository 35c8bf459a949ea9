import type { ModelApi, ModelPrice, Provider } from '@countersign/workflows/protocol/definitions';
import { type Amount, costMicroUsd } from '@countersign/workflows/rules/budget';
import { calcPrice, findProvider, type PriceCalculation } from '@pydantic/genai-prices';

/** The tokens of one call. No token is counted in two of these; `output` includes reasoning. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** Written to a cache that lasts an hour. */
  longCacheWrite: number;
  output: number;
}

/** Whole micro-dollars for a million tokens of each kind. */
type Rates = Record<keyof Usage, number>;

export interface Price {
  /** A call whose input is above `overInputTokens` is billed wholly at that tier. Ascending. */
  tiers: { overInputTokens: number; rates: Rates }[];
  maxOutputTokens: number | null;
  contextTokens: number | null;
}

const makers: Record<ModelApi, string> = {
  openai: 'openai',
  anthropic: 'anthropic',
  gemini: 'google',
};

// What the gateway counts, or never lets a call use. A model that bills for more has no known price.
const understoodCharges =
  /^((input|output|cache_(read|write|write_1h)|input_(audio|video)|cache_audio_read)_mtok|(web|storage)_searches_kcount)$/;

/** The provider's own `models` first, then the bundled table. `null` is unknown, never free. */
export function findPrice(provider: Provider, model: string): Price | null {
  const known = lookUp(provider, model);
  const contextTokens = known?.model.context_window ?? null;
  const listed = Object.hasOwn(provider.models, model) ? provider.models[model] : undefined;
  if (listed) {
    const tiers = [{ overInputTokens: 0, rates: listedRates(listed, provider.api) }];
    return { tiers, maxOutputTokens: listed.maxOutputTokens ?? null, contextTokens };
  }
  if (!known || !billsOnlyTokens(known)) return null;
  return { tiers: knownTiers(known), maxOutputTokens: null, contextTokens };
}

/** The most that a token in and a token out can cost, in a call of at most `inputTokens`. */
export function worstRates(
  price: Price,
  call: { inputTokens: number; longCache: boolean },
): { input: number; output: number } {
  const reachable = tiersUpTo(price, call.inputTokens);
  const inputs = reachable.flatMap((rates) => [
    rates.input,
    rates.cacheRead,
    call.longCache ? Math.max(rates.cacheWrite, rates.longCacheWrite) : rates.cacheWrite,
  ]);
  return {
    input: Math.max(...inputs),
    output: Math.max(...reachable.map((rates) => rates.output)),
  };
}

export function costOfUsage(price: Price, usage: Usage): Amount {
  const inputTokens = usage.input + usage.cacheRead + usage.cacheWrite + usage.longCacheWrite;
  const rates = tiersUpTo(price, inputTokens).reduce((_lower, higher) => higher);
  const kinds = ['input', 'cacheRead', 'cacheWrite', 'longCacheWrite', 'output'] as const;
  return {
    microUsd: costMicroUsd(kinds.map((kind) => ({ tokens: usage[kind], rate: rates[kind] }))),
    tokens: inputTokens + usage.output,
  };
}

export function unknownPriceMessage(provider: Provider, model: string): string {
  return (
    `The price of the model "${model}" is not known, so no budget could hold it. Add it to the ` +
    `provider "${provider.name}", in dollars a million tokens (0 if it is free): ` +
    `models: { "${model}": { input: 3, output: 15 } }`
  );
}

function tiersUpTo(price: Price, inputTokens: number): Rates[] {
  return price.tiers
    .filter((tier, index) => index === 0 || inputTokens > tier.overInputTokens)
    .map((tier) => tier.rates);
}

/** A host that the table knows has its own prices. Any other is taken to charge the maker's. */
function lookUp(provider: Provider, model: string): PriceCalculation | null {
  const host = hostInTable(provider);
  const found = calcPrice({}, model, { providerId: host ?? makers[provider.api] });
  return found ?? (host ? null : calcPrice({}, model));
}

/** The table's name for the provider's host, if it knows it. */
export function hostInTable({ api, url }: Provider): string | undefined {
  return url ? findProvider({ providerApiUrl: url })?.id : makers[api];
}

function billsOnlyTokens({ model, model_price: charges }: PriceCalculation): boolean {
  const searchesUnasked = /search/.test(model.id);
  return (
    !searchesUnasked &&
    charges.input_mtok !== undefined &&
    charges.output_mtok !== undefined &&
    Object.keys(charges).every((charge) => understoodCharges.test(charge))
  );
}

function knownTiers({ model_price: charges }: PriceCalculation): Price['tiers'] {
  const starts = Object.values(charges).flatMap((charge) =>
    typeof charge === 'object' ? charge.tiers.map((tier) => tier.start) : [],
  );
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((overInputTokens) => {
      const rate = (name: string): number | undefined => {
        const charge = charges[name];
        if (typeof charge !== 'object') return charge === undefined ? undefined : rateOf(charge);
        const tier = charge.tiers.findLast(({ start }) => start <= overInputTokens);
        return rateOf(tier?.price ?? charge.base);
      };
      const input = rate('input_mtok') ?? 0;
      const cacheWrite = rate('cache_write_mtok') ?? input;
      const rates = {
        input,
        cacheRead: rate('cache_read_mtok') ?? input,
        cacheWrite,
        longCacheWrite: rate('cache_write_1h_mtok') ?? cacheWrite,
        output: rate('output_mtok') ?? 0,
      };
      return { overInputTokens, rates };
    });
}

/** A cache price that was left out is never taken to be a discount. Anthropic's is a surcharge. */
function listedRates(listed: ModelPrice, api: ModelApi): Rates {
  const surcharge = api === 'anthropic' ? { short: 1.25, long: 2 } : { short: 1, long: 1 };
  const cacheWrite = listed.cacheWrite ?? listed.input * surcharge.short;
  return {
    input: rateOf(listed.input),
    cacheRead: rateOf(listed.cacheRead ?? listed.input),
    cacheWrite: rateOf(cacheWrite),
    longCacheWrite: rateOf((cacheWrite * surcharge.long) / surcharge.short),
    output: rateOf(listed.output),
  };
}

/** Rounded up, but not by the noise of binary fractions: 1.1 * 1e6 is 1100000.0000000002. */
function rateOf(usdPerMillionTokens: number): number {
  return Math.ceil(Number((usdPerMillionTokens * 1e6).toPrecision(14)));
}
