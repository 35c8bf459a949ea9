import { z } from 'zod';
import type { Usage } from '../../budgets/prices';
import { Refusal } from '../refusal';
import {
  audioOrVideo,
  type Format,
  isJson,
  type Json,
  type Medium,
  noUsage,
  OutputLimit,
  parseRequest,
  partsOf,
  providerTool,
  Replies,
  refuseDearerTier,
  remoteContent,
  Tokens,
  thinkingWithin,
} from './format';

const Request = z.object({
  cachedContent: z.string().nullish(),
  serviceTier: z.string().nullish(),
  generationConfig: z.object({
    maxOutputTokens: OutputLimit,
    candidateCount: Replies,
    responseModalities: z.array(z.string()).nullish(),
    thinkingConfig: z.object({ thinkingBudget: z.int().nullish() }).nullish(),
  }),
});

const Event = z.object({
  candidates: z.array(z.object({ finishReason: z.string().nullish() })).nullish(),
  promptFeedback: z.object({ blockReason: z.string().nullish() }).nullish(),
  usageMetadata: z
    .object({
      promptTokenCount: Tokens,
      cachedContentTokenCount: Tokens.default(0),
      toolUsePromptTokenCount: Tokens.default(0),
      candidatesTokenCount: Tokens.default(0),
      thoughtsTokenCount: Tokens.default(0),
      totalTokenCount: Tokens.default(0),
    })
    .nullable()
    .catch(null),
});

/** Gemini's generateContent and streamGenerateContent, which name the model in their address. */
export const gemini: Format = {
  defaultOutputTokens: 32_768,
  imageTokens: 8000,

  read(given) {
    const body = normalise(given);
    const { cachedContent, serviceTier, generationConfig: config } = parseRequest(Request, body);
    if (cachedContent) throw remoteContent();
    refuseDearerTier('serviceTier', serviceTier);
    if (config.responseModalities?.some((kind) => !/^text$/i.test(kind))) throw audioOrVideo();
    const tools = partsOf(body.tools, []).flatMap((tool) => Object.keys(camelCased(tool)));
    const hosted = tools.find((tool) => tool !== 'functionDeclarations');
    if (hosted) throw providerTool(hosted);
    const below = ['parts', 'functionResponse', 'function_response'];
    const parts = [body.systemInstruction, body.contents].flatMap((each) => partsOf(each, below));
    return {
      outputTokens: config.maxOutputTokens ?? null,
      replies: config.candidateCount ?? 1,
      media: parts.map(camelCased).flatMap(mediaOf),
      tools: tools.length > 0,
      thinking: (config.thinkingConfig?.thinkingBudget ?? 0) > 0,
    };
  },

  write(given, { outputTokens }) {
    const { model: _inAddress, ...body } = normalise(given);
    const config = camelCased(body.generationConfig);
    const thinking = camelCased(config.thinkingConfig);
    const budget = thinking.thinkingBudget;
    if (typeof budget === 'number' && budget > 0 && outputTokens !== config.maxOutputTokens) {
      config.thinkingConfig = { ...thinking, thinkingBudget: thinkingWithin(budget, outputTokens) };
    }
    // Thoughts count against this limit too.
    return { ...body, generationConfig: { ...config, maxOutputTokens: outputTokens } };
  },

  observe(event) {
    const { candidates, promptFeedback, usageMetadata } = Event.safeParse(event).data ?? {};
    const reasons = (candidates ?? []).flatMap((candidate) => candidate.finishReason || []);
    return {
      usage: usageMetadata ? usageOf(usageMetadata) : undefined,
      finished: reasons.length > 0 || Boolean(promptFeedback?.blockReason),
      cut: reasons.includes('MAX_TOKENS'),
    };
  },
};

/** Google takes each field as `maxOutputTokens` or as `max_output_tokens`. We send one spelling. */
function normalise(given: Json): Json {
  const body = camelCased(given);
  const config = camelCased(body.generationConfig);
  if (config.thinkingConfig) config.thinkingConfig = camelCased(config.thinkingConfig);
  return { ...body, generationConfig: config };
}

function camelCased(value: unknown): Json {
  const entries = Object.entries(isJson(value) ? value : {}).map(([name, field]) => [
    name.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase()),
    field,
  ]);
  const result: Json = Object.fromEntries(entries);
  if (Object.keys(result).length === entries.length) return result;
  throw new Refusal(400, 'The request gives one field twice, in two spellings. Keep one.');
}

function mediaOf(part: Json): Medium[] {
  if (part.fileData) throw remoteContent();
  const { mimeType, data } = camelCased(part.inlineData);
  if (typeof data !== 'string') return [];
  const type = String(mimeType).toLowerCase();
  if (/^(audio|video)\//.test(type)) throw audioOrVideo();
  if (type.startsWith('text/')) return [];
  return [{ kind: type.startsWith('image/') ? 'image' : 'document', bytes: data.length }];
}

/** Cached tokens are part of the prompt's. Thoughts are not part of the candidates'. */
function usageOf(counts: NonNullable<z.infer<typeof Event>['usageMetadata']>): Usage {
  const input = counts.promptTokenCount + counts.toolUsePromptTokenCount;
  const cacheRead = Math.min(counts.cachedContentTokenCount, input);
  const said = counts.candidatesTokenCount + counts.thoughtsTokenCount;
  const output = Math.max(said, counts.totalTokenCount - input);
  return { ...noUsage, input: input - cacheRead, cacheRead, output };
}
