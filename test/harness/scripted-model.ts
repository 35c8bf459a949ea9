import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatCompletionRequest, type ChatMessage, LLMock } from '@copilotkit/aimock';
import { type Format, formatOf, outputLimitOf, withUsage } from './scripted-formats';

/** A model on loopback. aimock words its replies; it keeps its own count of what it served. */
export interface ScriptedModel {
  /** The `url` of a provider with this `api`. */
  urlFor(api: 'openai' | 'anthropic' | 'gemini'): string;
  /** Every request for a reply, in order of arrival. */
  calls: ModelCall[];
  /** Every key that any request carried. */
  keys: Set<string>;
  /** What it served. `microUsd` is at `scriptedPrice`, with no discount for cached tokens. */
  served(): { calls: number; tokens: number; microUsd: number };
  stop(): Promise<void>;
}

/** Give the provider `models: { NAME: scriptedPrice }`. */
export const scriptedPrice = { input: 3, output: 15 };

export interface ModelCall {
  format: Format;
  path: string;
  headers: IncomingHttpHeaders;
  /** As it arrived. */
  rawBody: string;
  model: string;
  outputLimit: number | null;
  /** The conversation in one shape, whatever the format. Tool results have the role `tool`. */
  messages: ChatMessage[];
  /** The names of the tools on offer. Side calls, such as for a title, have none. */
  tools: string[];
  /** Set once it has been answered with a reply. */
  usage: ServedUsage | null;
}

export interface ServedUsage {
  /** All of the input, of which `cached` was read from a cache. */
  input: number;
  cached: number;
  /** All of the output, of which `reasoning` was thought. */
  output: number;
  reasoning: number;
}

export interface Reply {
  text?: string;
  reasoning?: string;
  /** Arguments given as text are sent as they are, though only in OpenAI's formats. */
  toolCalls?: { name: string; arguments: object | string }[];
  /** By default a token for four bytes in, and 20 out. Output stops at the request's limit. */
  usage?: Partial<ServedUsage>;
  ignoreOutputLimit?: boolean;
  /** Serves the usage, and does not tell. */
  omitUsage?: boolean;
  delayMs?: number;
  /** A stream sends its first event, and the rest once this resolves. */
  pauseUntil?: Promise<unknown>;
  /** Fails instead, and bills nothing. */
  error?: { status: number; message?: string; headers?: Record<string, string> };
}

export type Script = (call: ModelCall) => Reply | Promise<Reply>;

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const calls: ModelCall[] = [];
  const keys = new Set<string>();
  const replies = new Map<ModelCall, Reply>();
  const stopping = new AbortController();
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 200 });

  mock.on({ predicate: () => true }, async (request: ChatCompletionRequest) => {
    const call = calls[Number(request._context)];
    if (!call) throw new Error('aimock did not say which call it is answering');
    call.model = request.model;
    call.messages = request.messages;
    call.tools = (request.tools ?? []).map((tool) => tool.function.name);
    const reply = await script(call);
    replies.set(call, reply);
    return fixtureOf(call, reply);
  });
  await mock.start();

  const server = createServer(async (request, response) => {
    try {
      const { headers, url: path = '/' } = request;
      for (const key of keysOf(headers, path)) keys.add(key);
      const rawBody = await readText(request);
      const format = formatOf(path);
      if (!format) {
        response.writeHead(200, { 'content-type': 'application/json' });
        return response.end(JSON.stringify(freeAnswer(path, rawBody)));
      }
      const outputLimit = outputLimitOf(JSON.parse(rawBody));
      const unread = { model: '', messages: [], tools: [], usage: null };
      const call: ModelCall = { format, path, headers, rawBody, outputLimit, ...unread };
      const worded = await fetch(mock.url + path, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'x-aimock-context': `${calls.push(call) - 1}`,
        },
        body: rawBody,
      });
      const body = await worded.text();
      const reply = replies.get(call);
      if (!worded.ok || !reply) return response.writeHead(worded.status).end(body);
      await sleep(reply.delayMs ?? 0, null, { signal: stopping.signal });
      if (reply.error) {
        const { status, message = 'A scripted failure', headers: extra } = reply.error;
        response.writeHead(status, { 'content-type': 'application/json', ...extra });
        return response.end(JSON.stringify({ error: { message } }));
      }
      call.usage = usageOf(call, reply);
      const { contentType, pieces } = withUsage(call, body, reply.omitUsage ? null : call.usage);
      response.writeHead(200, { 'content-type': contentType }).write(pieces[0] ?? '');
      await reply.pauseUntil;
      for (const piece of pieces.slice(1)) response.write(piece);
      return response.end();
    } catch (error) {
      return response.headersSent ? response.destroy() : response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  const origin = `http://127.0.0.1:${typeof address === 'object' ? address?.port : address}`;

  return {
    calls,
    keys,
    urlFor: (api) => (api === 'openai' ? `${origin}/v1` : origin),
    served() {
      const usages = calls.flatMap((call) => call.usage ?? []);
      const input = usages.reduce((sum, usage) => sum + usage.input, 0);
      const output = usages.reduce((sum, usage) => sum + usage.output, 0);
      const microUsd = input * scriptedPrice.input + output * scriptedPrice.output;
      return { calls: usages.length, tokens: input + output, microUsd };
    },
    async stop() {
      stopping.abort();
      server.close().closeAllConnections();
      await mock.stop();
    },
  };
}

function fixtureOf(call: ModelCall, reply: Reply) {
  const cut = usageOf(call, reply).output < (reply.usage?.output ?? 20);
  const ending = {
    ...(cut && { finishReason: 'length' }),
    ...(reply.reasoning && { reasoning: reply.reasoning }),
  };
  const toolCalls = reply.toolCalls?.map((toolCall) => ({
    name: toolCall.name,
    arguments:
      typeof toolCall.arguments === 'string'
        ? toolCall.arguments
        : JSON.stringify(toolCall.arguments),
  }));
  if (!toolCalls?.length) return { content: reply.text ?? 'Done.', ...ending };
  return reply.text ? { content: reply.text, toolCalls, ...ending } : { toolCalls, ...ending };
}

function usageOf(call: ModelCall, reply: Reply): ServedUsage {
  const {
    input = tokensIn(call.rawBody),
    cached = 0,
    output = 20,
    reasoning = 0,
  } = reply.usage ?? {};
  const limit = reply.ignoreOutputLimit ? output : Math.min(output, call.outputLimit ?? output);
  return { input, cached, output: limit, reasoning: Math.min(reasoning, limit) };
}

function tokensIn(rawBody: string): number {
  return Math.ceil(Buffer.byteLength(rawBody) / 4);
}

function keysOf(headers: IncomingHttpHeaders, path: string): string[] {
  return [
    headers.authorization?.replace(/^Bearer /, ''),
    headers['x-api-key'],
    headers['x-goog-api-key'],
    new URL(path, 'http://model').searchParams.get('key'),
  ].filter((key) => typeof key === 'string');
}

function freeAnswer(path: string, rawBody: string): object {
  if (path.includes(':countTokens')) return { totalTokens: tokensIn(rawBody) };
  if (/count_tokens|input_tokens/.test(path)) return { input_tokens: tokensIn(rawBody) };
  return { object: 'list', data: [], models: [] };
}
