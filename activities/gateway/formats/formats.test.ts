import { Provider } from '@countersign/workflows/protocol/definitions';
import { describe, expect, test } from 'vitest';
import { createMeter } from '../models/meter';
import { planCall } from '../models/plan-call';
import { findRoute } from '../models/routes';
import { chat } from './chat';
import { gemini } from './gemini';
import { messages } from './messages';
import { responses } from './responses';

const formats = { chat, responses, messages, gemini };
const models = { small: { input: 4, output: 15 } };
const providerOf = (api, url) => Provider.parse({ kind: 'provider', name: 'p', api, url, models });

function plan(name, fields, named = 'small') {
  const provider = providerOf({ messages: 'anthropic', gemini: 'gemini' }[name] ?? 'openai');
  const body = { messages: [], ...fields };
  const access = { provider, model: 'small' };
  return planCall({ access, format: formats[name], body, named, storedTokens: new Map() }).ask;
}

const saying = (part) => ({ messages: [{ role: 'user', content: [part] }] });
const address = 'https://pictures.example/a.png';
const data = 'A'.repeat(1_000_000);

test.each([
  ['chat', { service_tier: 'priority' }],
  ['chat', { web_search_options: {} }],
  ['chat', { modalities: ['audio'] }],
  ['chat', { Max_Tokens: 99_999 }],
  ['chat', { max_tokens: -1 }],
  ['chat', saying({ type: 'image_url', image_url: { url: address } })],
  ['chat', saying({ type: 'file', file: { file_id: 'file_1' } })],
  ['chat', saying({ type: 'file', file: { file_data: 'data:application/pdf;base64,AA' } })],
  ['responses', { background: true }],
  ['responses', { conversation: 'conv_1' }],
  ['responses', { tools: [{ type: 'web_search' }] }],
  ['responses', { input: [{ type: 'additional_tools', tools: [{ type: 'mcp' }] }] }],
  ['responses', { input: [{ type: 'item_reference', id: 'msg_1' }] }],
  ['responses', { input: [{ output: [{ type: 'input_image', image_url: address }] }] }],
  ['messages', { speed: 'fast' }],
  ['messages', { thread: { type: 'continue', previous_message_id: 'msg_1' } }],
  ['messages', saying({ tool: { definition: { type: 'web_fetch_20250910' } } })],
  ['messages', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
  ['messages', { context_management: { edits: [{ type: 'compact_20260112' }] } }],
  ['messages', saying({ content: [{ type: 'image', source: { type: 'url', url: address } }] })],
  ['gemini', { cached_content: 'cachedContents/1' }],
  ['gemini', { tools: [{ google_search: {} }] }],
  ['gemini', { generationConfig: {}, generation_config: { max_output_tokens: 99_999 } }],
  ['gemini', { contents: [{ parts: [{ file_data: { file_uri: address } }] }] }],
])('%s refuses %j', (name, fields) => {
  expect(() => plan(name, fields)).toThrow(expect.objectContaining({ status: 400 }));
});

describe('the worst case', () => {
  test('counts bytes and not characters, and every reply asked for', () => {
    expect(plan('chat', saying({ text: '語'.repeat(1000) })).input.tokens).toBeGreaterThan(3000);
    expect(plan('chat', { n: 3 }).replies).toBe(3);
    expect(plan('gemini', { generation_config: { candidate_count: 2 } }).replies).toBe(2);
  });

  test.each([
    ['chat', saying({ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } })],
    ['messages', saying({ type: 'image', source: { type: 'base64', data } })],
    ['gemini', { contents: [{ parts: [{ inlineData: { mimeType: 'image/png', data } }] }] }],
  ])('of an image in %s does not follow its bytes', (name, fields) => {
    const beyondImage = plan(name, fields).input.tokens - formats[name].imageTokens;
    expect(beyondImage).toBeGreaterThan(0);
    expect(beyondImage).toBeLessThan(1000);
  });

  test("of a tool's arguments follows their bytes, whatever they look like", () => {
    const input = { type: 'image', source: { type: 'base64', data } };
    expect(plan('messages', saying({ type: 'tool_use', input })).input.tokens).toBeGreaterThan(1e6);
  });

  test("of a document is the model's whole context", () => {
    const fields = saying({ type: 'document', source: { type: 'base64', data: 'AA' } });
    expect(plan('messages', fields, 'claude-haiku-4-5').input.tokens).toBeGreaterThan(200_000);
  });

  test("of Anthropic's input is the price of writing it to the cache", () => {
    expect(plan('messages', {}).input.rate).toBe(5_000_000);
    expect(plan('messages', saying({ cache_control: { ttl: '1h' } })).input.rate).toBe(8_000_000);
  });
});

test.each([
  [undefined, true, 'gpt-5', 'gpt-5'],
  [undefined, true, 'homemade', 'small'],
  ['https://own.example', true, 'gpt-5', 'small'],
  ['https://own.example', false, 'gpt-5', 'gpt-5'],
])('at %s, with side calls %s, a call to %s goes to %s', (url, sideCalls, named, model) => {
  const access = { provider: providerOf('openai', url), model: 'small', sideCalls };
  const request = { access, format: responses, body: {}, named, storedTokens: new Map() };
  expect(planCall(request).model).toBe(model);
});

test('thinking is lowered with the output limit', () => {
  const call = { model: 'small', outputTokens: 3000 };
  const thinking = { type: 'enabled', budget_tokens: 31_999 };
  expect(messages.write({ max_tokens: 32_000, thinking }, call)).toMatchObject({
    max_tokens: 3000,
    thinking: { budget_tokens: 1500 },
  });
  const config = { max_output_tokens: 9000, thinking_config: { thinking_budget: 8192 } };
  expect(gemini.write({ generation_config: config }, call)).toEqual({
    generationConfig: { maxOutputTokens: 3000, thinkingConfig: { thinkingBudget: 1500 } },
  });
});

test.each([
  ['gpt-5', {}, { max_completion_tokens: 9 }],
  ['gpt-4o', { max_tokens: 99 }, { max_tokens: 9 }],
  ['gpt-oss', {}, { max_tokens: 9 }],
  ['small', { max_completion_tokens: 99 }, { max_tokens: 9, max_completion_tokens: 9 }],
])('the limit for %s, given %j, is spelled %j', (model, body, sent) => {
  expect(chat.write(body, { model, outputTokens: 9 })).toEqual({ model, ...sent });
});

test("Anthropic's usage is pieced together from a stream cut anywhere, and only at its end", () => {
  const meter = createMeter(messages);
  const feed = (event) => {
    const bytes = Buffer.from(`data: ${JSON.stringify(event)}\r\n\r\n`);
    for (const byte of bytes) meter.feed(Uint8Array.of(byte));
  };
  const input = { input_tokens: 5, cache_read_input_tokens: 7, cache_creation_input_tokens: 30 };
  const cache_creation = { ephemeral_1h_input_tokens: 10 };
  feed({
    type: 'message_start',
    message: { usage: { ...input, cache_creation, output_tokens: 1 } },
  });
  expect(meter.result().usage).toBeNull();
  feed({ type: 'message_delta', delta: {}, usage: { ...input, output_tokens: 40 } });
  const usage = { input: 5, cacheRead: 7, cacheWrite: 20, longCacheWrite: 10, output: 40 };
  expect(meter.result().usage).toEqual(usage);
});

test.each([
  ['openai', '/v1', '/v1/v1/chat/completions', '/v1/chat/completions'],
  ['openai', '', '/responses', '/v1/responses'],
  ['openai', '/api/v4/?version=2', '/v1/responses?key=k', '/api/v4/responses?version=2'],
  ['anthropic', '/v1/', '/v1/messages?beta=true', '/v1/messages?beta=true'],
  ['anthropic', '/claude', '/messages', '/claude/v1/messages'],
  ['gemini', '/v1beta', '/models/m:countTokens?fields=x', '/v1beta/models/m:countTokens'],
  ['openai', '/v1', '/v1/responses/../files', null],
  ['anthropic', '', '/v1/messages/batches', null],
  ['gemini', '', '/v1beta/models/m:embedContent', null],
])('%s at "%s" takes %s to %s', (api, base, asked, sent) => {
  const origin = 'https://provider.example';
  const route = findRoute(providerOf(api, origin + base), 'POST', new URL(`http://g${asked}`));
  expect(route?.addressFor(null).href ?? null).toBe(sent && origin + sent);
});
