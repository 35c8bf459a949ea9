import type { Ask } from '@countersign/workflows/rules/budget';
import {
  findPrice,
  hostInTable,
  type Price,
  unknownPriceMessage,
  worstRates,
} from '../../budgets/prices';
import { callLimits } from '../call-limits';
import type { Demand, Format, Json } from '../formats/format';
import type { ModelAccess } from '../gateway';
import { Refusal, unbounded } from '../refusal';

/** A metered call, priced at its worst and not yet reserved. */
export interface Plan {
  model: string;
  price: Price;
  ask: Ask;
  /** Neither the agent nor the provider's `models` gave an output limit, so it is our guess. */
  guessedLimit: boolean;
}

export interface PlanRequest {
  access: ModelAccess;
  format: Format;
  body: Json;
  /** The model that the agent named. */
  named: unknown;
  /** The tokens of each stored reply of this session, with all that led to it. */
  storedTokens: Map<string, number>;
}

export function planCall({ access, format, body, named, storedTokens }: PlanRequest): Plan {
  const demand = format.read(body);
  const { model, price } = chooseModel(access, named);
  const inputTokens =
    visibleTokens(format, body, demand) +
    documentTokens(demand, price) +
    previousTokens(demand, storedTokens);
  const rates = worstRates(price, { inputTokens, longCache: demand.longCache ?? false });
  const given = [demand.outputTokens, price.maxOutputTokens].filter((limit) => limit !== null);
  const { leastOutputTokens, leastThinkingOutputTokens } = callLimits;
  const ask = {
    input: { tokens: inputTokens, rate: rates.input },
    outputRate: rates.output,
    replies: demand.replies,
    wantedOutputTokens:
      given.length > 0
        ? Math.min(...given, callLimits.mostOutputTokens)
        : format.defaultOutputTokens,
    leastOutputTokens: demand.thinking ? leastThinkingOutputTokens : leastOutputTokens,
  };
  return { model, price, ask, guessedLimit: given.length === 0 };
}

function chooseModel(access: ModelAccess, named: unknown): { model: string; price: Price } {
  const asked = named ?? access.model;
  if (typeof asked !== 'string' || !/^[\x20-\x7e]{1,256}$/.test(asked)) {
    throw new Refusal(400, 'The request must name a model, in up to 256 plain characters.');
  }
  const model =
    access.model !== null && meansOwn(access, access.model, asked) ? access.model : asked;
  const price = findPrice(access.provider, model);
  if (price) return { model, price };
  throw new Refusal(400, unknownPriceMessage(access.provider, model));
}

/** Whether a call that names `asked` goes to the agent's own model. */
function meansOwn({ provider, sideCalls }: ModelAccess, own: string, asked: string): boolean {
  // Gemini's addresses leave out the "models/" with which its users often write a name.
  if (own === `models/${asked}`) return true;
  if (!sideCalls || Object.hasOwn(provider.models, asked)) return false;
  // A server of one's own has the models listed for it, and seldom those of an agent's maker.
  const ownServer = Object.hasOwn(provider.models, own) && !hostInTable(provider);
  return ownServer || findPrice(provider, asked) === null;
}

/** No tokenizer makes more tokens than a text has bytes. */
function visibleTokens(format: Format, body: Json, { media, tools }: Demand): number {
  const mediaBytes = media.reduce((sum, medium) => sum + medium.bytes, 0);
  const images = media.filter((medium) => medium.kind === 'image').length;
  return (
    Buffer.byteLength(JSON.stringify(body)) -
    mediaBytes +
    images * format.imageTokens +
    callLimits.templateTokens +
    (tools ? callLimits.toolTemplateTokens : 0)
  );
}

/** A small file can hold a great many pages, but no more than the model can read. */
function documentTokens({ media }: Demand, price: Price): number {
  if (!media.some((medium) => medium.kind === 'document')) return 0;
  if (price.contextTokens !== null) return price.contextTokens;
  throw unbounded('a document for a model whose context size it does not know', 'Send its text.');
}

function previousTokens({ previousResponse }: Demand, stored: Map<string, number>): number {
  const tokens = previousResponse === undefined ? 0 : stored.get(previousResponse);
  if (tokens !== undefined) return tokens;
  throw unbounded('a previous_response_id from outside this turn', 'Send the whole conversation.');
}
