import { z } from 'zod';
import type { Usage } from '../../budgets/prices';
import { unbounded } from '../refusal';
import {
  type Format,
  isJson,
  type Json,
  type Medium,
  noUsage,
  OutputLimit,
  parseRequest,
  partsOf,
  providerTool,
  refuseDearerTier,
  refuseFields,
  remoteContent,
  Tokens,
  thinkingWithin,
} from './format';

const Request = z.object({
  max_tokens: OutputLimit,
  thinking: z.object({ budget_tokens: z.int().nullish() }).nullish(),
  service_tier: z.string().nullish(),
  speed: z.string().nullish(),
  inference_geo: z.string().nullish(),
  context_management: z
    .object({ edits: z.array(z.object({ type: z.string() })).nullish() })
    .nullish(),
  tools: z.array(z.looseObject({ type: z.string().nullish() })).nullish(),
  system: z.unknown().optional(),
  messages: z.array(z.unknown()),
});

// Each runs something at the provider, or names input that it keeps and we cannot see.
const refused = ['mcp_servers', 'container', 'fallbacks', 'compaction', 'thread', 'resumption'];
const runsInAgent = /^(custom$|bash_\d|text_editor_\d|memory_\d|computer_\d)/;

const Counts = z.object({
  input_tokens: Tokens.nullish(),
  output_tokens: Tokens,
  cache_read_input_tokens: Tokens.nullish(),
  cache_creation_input_tokens: Tokens.nullish(),
  cache_creation: z.object({ ephemeral_1h_input_tokens: Tokens.nullish() }).nullish(),
});

const Event = z.object({
  type: z.string().optional(),
  stop_reason: z.string().nullish(),
  delta: z.object({ stop_reason: z.string().nullish() }).nullish(),
  message: z.object({ usage: Counts.nullable().catch(null) }).nullish(),
  usage: Counts.nullable().catch(null),
});

/** Anthropic's messages. */
export const messages: Format = {
  defaultOutputTokens: 32_000,
  imageTokens: 8000,

  read(body) {
    refuseFields(body, { read: Object.keys(Request.shape), refused });
    const request = parseRequest(Request, body);
    for (const field of ['service_tier', 'speed', 'inference_geo'] as const) {
      refuseDearerTier(field, request[field]);
    }
    // Clearing is free. Compacting is a second call, billed outside the usage that is reported.
    const edit = request.context_management?.edits?.find(({ type }) => !type.startsWith('clear_'));
    if (edit) throw unbounded(`the context edit "${edit.type}"`, 'Leave it out.');
    const parts = [request.system, request.messages].flatMap((each) =>
      partsOf(each, ['content', 'source']),
    );
    // A block of a message can add a tool too.
    const added = parts.flatMap(({ tool }) => (isJson(tool) ? partsOf(tool.definition, []) : []));
    const tools = [...(request.tools ?? []), ...added];
    const hosted = tools.find(({ type }) => type && !runsInAgent.test(String(type)));
    if (hosted) throw providerTool(String(hosted.type));
    return {
      outputTokens: request.max_tokens ?? null,
      replies: 1,
      media: parts.flatMap(mediaOf),
      tools: tools.length > 0,
      thinking: Boolean(request.thinking?.budget_tokens),
      longCache: [body, ...tools, ...parts].some(
        ({ cache_control: cache }) => isJson(cache) && cache.ttl && cache.ttl !== '5m',
      ),
    };
  },

  write(body, { model, outputTokens }) {
    const { thinking } = body;
    const limited = { ...body, model, max_tokens: outputTokens };
    if (!isJson(thinking) || typeof thinking.budget_tokens !== 'number') return limited;
    if (outputTokens === body.max_tokens) return limited;
    const budget_tokens = thinkingWithin(thinking.budget_tokens, outputTokens);
    const fits = budget_tokens < outputTokens;
    return { ...limited, thinking: fits ? { ...thinking, budget_tokens } : { type: 'disabled' } };
  },

  observe(event, before) {
    const { type, stop_reason, delta, message, usage } = Event.safeParse(event).data ?? {};
    const counts = usage ?? message?.usage;
    return {
      usage: counts ? merge(counts, before ?? noUsage) : undefined,
      finished: type === 'message_delta',
      cut: (stop_reason ?? delta?.stop_reason) === 'max_tokens',
    };
  },
};

function mediaOf({ type, source }: Json): Medium[] {
  if (type === 'container_upload') throw remoteContent();
  if ((type !== 'image' && type !== 'document') || !isJson(source)) return [];
  if (source.type === 'text' || source.type === 'content') return [];
  if (source.type !== 'base64' || typeof source.data !== 'string') throw remoteContent();
  return [{ kind: type, bytes: source.data.length }];
}

/** The counts of a stream are running totals, and its last event may leave some out. */
function merge(counts: z.infer<typeof Counts>, before: Usage): Usage {
  const long = counts.cache_creation?.ephemeral_1h_input_tokens || before.longCacheWrite;
  const written = counts.cache_creation_input_tokens || before.cacheWrite + before.longCacheWrite;
  return {
    input: counts.input_tokens || before.input,
    cacheRead: counts.cache_read_input_tokens || before.cacheRead,
    cacheWrite: Math.max(0, written - long),
    longCacheWrite: long,
    output: Math.max(counts.output_tokens, before.output),
  };
}
