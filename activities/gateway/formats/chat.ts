import { z } from 'zod';
import {
  audioOrVideo,
  type Format,
  isJson,
  OutputLimit,
  parseRequest,
  partsOf,
  providerTool,
  Replies,
  refuseDearerTier,
  refuseFields,
  Tokens,
} from './format';
import { InputDetails, openaiImageTokens, openaiMedia, openaiUsage } from './openai-parts';

const Request = z.object({
  max_tokens: OutputLimit,
  max_completion_tokens: OutputLimit,
  n: Replies,
  best_of: Replies,
  stream: z.boolean().nullish(),
  stream_options: z.object({}).nullish(),
  service_tier: z.string().nullish(),
  modalities: z.array(z.string()).nullish(),
  tools: z.array(z.object({ type: z.string().default('function') })).nullish(),
  functions: z.array(z.unknown()).nullish(),
  messages: z.array(z.unknown()),
});

// OpenAI's own, then those of servers that speak its API: other models, searches, other limits.
const refused = [
  ...['audio', 'prediction', 'web_search_options'],
  ...['models', 'fallbacks', 'plugins', 'search_parameters', 'enable_search', 'data_sources'],
  ...['n_predict', 'max_new_tokens'],
];

const Event = z.object({
  choices: z.array(z.object({ finish_reason: z.string().nullish() })).nullish(),
  usage: z
    .object({
      prompt_tokens: Tokens,
      completion_tokens: Tokens,
      total_tokens: Tokens.nullish(),
      prompt_tokens_details: InputDetails,
    })
    .nullable()
    .catch(null),
});

/** OpenAI's chat completions. */
export const chat: Format = {
  defaultOutputTokens: 16_384,
  imageTokens: openaiImageTokens,

  read(body) {
    refuseFields(body, { read: Object.keys(Request.shape), refused });
    const request = parseRequest(Request, body);
    refuseDearerTier('service_tier', request.service_tier);
    if (request.modalities?.some((modality) => modality !== 'text')) throw audioOrVideo();
    const hosted = request.tools?.find(({ type }) => type !== 'function' && type !== 'custom');
    if (hosted) throw providerTool(hosted.type);
    return {
      outputTokens: request.max_completion_tokens ?? request.max_tokens ?? null,
      replies: Math.max(request.n ?? 1, request.best_of ?? 1),
      media: partsOf(request.messages, ['content']).flatMap(openaiMedia),
      tools: Boolean(request.tools?.length || request.functions?.length),
    };
  },

  write(body, { model, outputTokens }) {
    const { max_tokens: older, max_completion_tokens: newer, ...rest } = body;
    // OpenAI's own models take the newer name, and some refuse the older. Many other servers know
    // only the older, and would ignore the newer without a word.
    const takesNewer = /^(o\d|(chat)?gpt-\d|codex-)/.test(model);
    const options = isJson(body.stream_options) ? body.stream_options : {};
    return {
      ...rest,
      model,
      ...(newer || (takesNewer && !older) ? { max_completion_tokens: outputTokens } : {}),
      ...(older || !takesNewer ? { max_tokens: outputTokens } : {}),
      ...(body.stream === true && { stream_options: { ...options, include_usage: true } }),
    };
  },

  observe(event) {
    const { choices, usage } = Event.safeParse(event).data ?? {};
    const reasons = (choices ?? []).flatMap((choice) => choice.finish_reason || []);
    const reading = {
      finished: reasons.length > 0 || Boolean(usage && !choices?.length),
      cut: reasons.includes('length'),
    };
    if (!usage) return reading;
    const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage;
    const details = usage.prompt_tokens_details;
    return { ...reading, usage: openaiUsage({ input, output, total, details }) };
  },
};
