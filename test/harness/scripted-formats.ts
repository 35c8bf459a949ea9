import type { ModelCall, ServedUsage } from './scripted-model';

// How each API spells limits and usage. Written apart from the gateway, which it is there to check.

export type Format = 'chat' | 'responses' | 'messages' | 'gemini';

export function formatOf(path: string): Format | null {
  const [route = ''] = path.split('?');
  if (route === '/v1/chat/completions') return 'chat';
  if (route === '/v1/responses') return 'responses';
  if (route === '/v1/messages') return 'messages';
  return /^\/v1beta\/models\/.+:(streamG|g)enerateContent$/.test(route) ? 'gemini' : null;
}

export function outputLimitOf(body: {
  max_tokens?: number;
  max_completion_tokens?: number;
  max_output_tokens?: number;
  generationConfig?: { maxOutputTokens?: number };
}): number | null {
  const limit = body.max_completion_tokens ?? body.max_tokens ?? body.max_output_tokens;
  return limit ?? body.generationConfig?.maxOutputTokens ?? null;
}

/** aimock's reply as pieces to send, with our usage in place of its own, which has no details. */
export function withUsage(
  call: ModelCall,
  body: string,
  usage: ServedUsage | null,
): { contentType: string; pieces: string[] } {
  const rewrite = (json: string): string => {
    // Codex groups an MCP server's tools. A script names one as NAMESPACE::TOOL.
    const event = JSON.parse(json.replace(/"name":"(\w+)::/g, '"namespace":"$1","name":"'));
    const holder = event.response ?? event.message ?? event;
    const field = call.format === 'gemini' ? 'usageMetadata' : 'usage';
    if (holder[field]) holder[field] = usage ? spell(call.format, usage, event.type) : undefined;
    if (holder.status === 'incomplete') holder.incomplete_details = { reason: 'max_output_tokens' };
    return JSON.stringify(event);
  };
  if (body.startsWith('{')) return { contentType: 'application/json', pieces: [rewrite(body)] };
  const events = body
    .split(/(?<=\n\n)/)
    .map((event) => event.replace(/(?<=^data: )\{.*$/m, rewrite));
  if (call.format !== 'gemini' || call.path.includes('alt=sse')) {
    return { contentType: 'text/event-stream', pieces: events };
  }
  const elements = events.map((event, index) => (index ? ',' : '[') + event.slice('data: '.length));
  return { contentType: 'application/json', pieces: [...elements, ']'] };
}

function spell(format: Format, usage: ServedUsage, eventType: unknown): object {
  const { input, cached, output, reasoning } = usage;
  switch (format) {
    case 'chat':
      return {
        prompt_tokens: input,
        prompt_tokens_details: { cached_tokens: cached },
        completion_tokens: output,
        completion_tokens_details: { reasoning_tokens: reasoning },
        total_tokens: input + output,
      };
    case 'responses':
      return {
        input_tokens: input,
        input_tokens_details: { cached_tokens: cached },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: reasoning },
        total_tokens: input + output,
      };
    case 'messages':
      if (eventType === 'message_delta') return { output_tokens: output };
      return {
        input_tokens: input - cached,
        cache_read_input_tokens: cached,
        cache_creation_input_tokens: 0,
        output_tokens: eventType === 'message_start' ? 1 : output,
      };
    case 'gemini':
      return {
        promptTokenCount: input,
        cachedContentTokenCount: cached,
        candidatesTokenCount: output - reasoning,
        thoughtsTokenCount: reasoning,
        totalTokenCount: input + output,
      };
  }
}
