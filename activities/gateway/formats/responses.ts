import { z } from 'zod';
import {
  type Format,
  isJson,
  type Json,
  OutputLimit,
  parseRequest,
  partsOf,
  providerTool,
  refuseDearerTier,
  refuseFields,
  Tokens,
} from './format';
import { InputDetails, openaiImageTokens, openaiMedia, openaiUsage } from './openai-parts';

const Request = z.object({
  max_output_tokens: OutputLimit,
  previous_response_id: z.string().nullish(),
  service_tier: z.string().nullish(),
  tools: z.array(z.unknown()).nullish(),
  input: z.unknown().optional(),
});

// `prompt` and `conversation` name input that the provider keeps; a `background` call outlives us.
const refused = ['background', 'conversation', 'prompt', 'context_management', 'models', 'plugins'];

const Response = z.object({
  id: z.string().max(1000).optional(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: Tokens,
    output_tokens: Tokens,
    total_tokens: Tokens.nullish(),
    input_tokens_details: InputDetails,
  }),
});

/** OpenAI's responses. */
export const responses: Format = {
  defaultOutputTokens: 32_768,
  imageTokens: openaiImageTokens,

  read(body) {
    refuseFields(body, { read: Object.keys(Request.shape), refused });
    const request = parseRequest(Request, body);
    refuseDearerTier('service_tier', request.service_tier);
    const parts = partsOf(request.input, ['content', 'output']);
    // An item of the input can bring more tools, and a namespace holds some.
    const tools = [request, ...parts].flatMap((holder) => partsOf(holder.tools, ['tools']));
    const hosted = tools.find((tool) => !runsInAgent(tool));
    if (hosted) throw providerTool(String(hosted.type));
    return {
      outputTokens: request.max_output_tokens ?? null,
      replies: 1,
      media: parts.flatMap(openaiMedia),
      tools: tools.length > 0,
      previousResponse: request.previous_response_id ?? undefined,
    };
  },

  write: (body, { model, outputTokens }) => ({ ...body, model, max_output_tokens: outputTokens }),

  observe(event) {
    const response = Response.safeParse(isJson(event) ? (event.response ?? event) : null).data;
    if (!response || response.status === 'in_progress' || response.status === 'queued') return {};
    const { input_tokens: input, output_tokens: output, total_tokens: total } = response.usage;
    return {
      usage: openaiUsage({ input, output, total, details: response.usage.input_tokens_details }),
      finished: true,
      cut:
        response.status === 'incomplete' &&
        response.incomplete_details?.reason !== 'content_filter',
      responseId: response.id,
    };
  },
};

function runsInAgent(tool: Json): boolean {
  if (tool.type === 'tool_search') return tool.execution === 'client';
  if (tool.type === 'shell') return !isJson(tool.environment) || tool.environment.type === 'local';
  return /^(function|custom|namespace|local_shell|apply_patch)$/.test(String(tool.type));
}
