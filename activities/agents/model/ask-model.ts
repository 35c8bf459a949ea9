import {
  type AssistantModelMessage,
  type FinishReason,
  jsonSchema,
  type LanguageModelMiddleware,
  type ModelMessage,
  streamText,
  wrapLanguageModel,
} from 'ai';
import type { KernelTool, ToolCall } from '../../kernel/kernel';
import type { ConnectedModel } from './connect-model';

export interface ModelReply {
  /** What it said, without its reasoning. */
  text: string;
  calls: (ToolCall & { id: string })[];
  finish: FinishReason;
  /** For the next call only: some APIs want their reasoning back. */
  message: AssistantModelMessage | null;
}

interface Question {
  model: ConnectedModel;
  instructions: string;
  tools: KernelTool[];
  messages: ModelMessage[];
  signal: AbortSignal;
}

/** Anthropic's API demands a limit. For the others the gateway finds one that the model takes. */
const anthropicOutputTokens = 16_384;

// The SDK would print its warnings into the worker's log, which is JSON.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** One metered call. The SDK runs no tool, and never tries again. */
export async function askModel(question: Question): Promise<ModelReply> {
  const { model, instructions, tools, messages, signal } = question;
  const calls: ModelReply['calls'] = [];
  const result = streamText({
    model: wrapLanguageModel({ model, middleware: collecting(calls) }),
    system: instructions,
    messages: cachedToTheEnd(messages),
    tools: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => [
        name,
        { description, inputSchema: jsonSchema(inputSchema) },
      ]),
    ),
    maxOutputTokens: model.provider.startsWith('anthropic') ? anthropicOutputTokens : undefined,
    maxRetries: 0,
    experimental_telemetry: { isEnabled: false },
    abortSignal: signal,
    // Left out, the SDK prints the error. It also arrives in the stream.
    onError: () => {},
  });
  for await (const part of result.fullStream) if (part.type === 'error') throw part.error;
  signal.throwIfAborted();
  const { messages: said } = await result.response;
  return {
    text: withoutThoughts(await result.text),
    calls,
    finish: await result.finishReason,
    message: said.find((message) => message.role === 'assistant') ?? null,
  };
}

/** Takes each call's arguments before the SDK decodes them, which would hide a repeated key. */
function collecting(calls: ModelReply['calls']): LanguageModelMiddleware {
  return {
    specificationVersion: 'v3',
    async wrapStream({ doStream }) {
      const { stream, ...rest } = await doStream();
      const watched: typeof stream = stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            if (part.type === 'tool-call') {
              const argumentsJson = part.input.trim() || '{}';
              calls.push({ id: part.toolCallId, tool: part.toolName, argumentsJson });
            }
            controller.enqueue(part);
          },
        }),
      );
      return { ...rest, stream: watched };
    },
  };
}

/** Anthropic caches only what is marked. The others ignore the mark, and cache by themselves. */
function cachedToTheEnd(messages: ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return messages.map((message, index) =>
    index === messages.length - 1 ? { ...message, providerOptions } : message,
  );
}

/** Local servers may leave reasoning in the text. A template may hold the opening tag. */
function withoutThoughts(text: string): string {
  const afterThoughts = text.split(/<\/think(?:ing)?>/).at(-1) ?? '';
  return (afterThoughts.split(/<think(?:ing)?>/)[0] ?? '').trim();
}
