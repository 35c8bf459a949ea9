import { capsule, proposal } from '@countersign/test/harness/agent-turn';
import { providerKey } from '@countersign/test/harness/gateway';
import { countTokens, openModelBench } from '@countersign/test/harness/scripted-goal';
import {
  answer,
  call,
  commit,
  read,
  renamer,
  scriptOf,
} from '@countersign/test/harness/scripted-renamer';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerTool } from '../../kernel/answer';
import { putObject } from '../../ledger/blobs';
import * as catalog from '../../packs/catalog';
import { filesPack } from '../../packs/files/pack';
import { connectModel } from './connect-model';
import { createHistory } from './history';
import { leanCapsule } from './lean-capsule';
import { instructionsFor, renderLeanTask } from './lean-prompt';
import { runModelLoop } from './model-loop';

let bench: Awaited<ReturnType<typeof openModelBench>>;
beforeAll(async () => {
  bench = await openModelBench();
});
afterAll(() => bench.close());

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const tokensOf = (value) => countTokens(JSON.stringify(value));

describe('the rename example', () => {
  async function rename(hasty) {
    const example = await bench.renameExample();
    const goal = await bench.goalFor(renamer({ hasty }), example.goal);
    const failures = [];
    while (failures.length < 2 && failures.at(-1) !== null) {
      expect(await goal.turn()).toMatchObject({ status: 'completed' });
      failures.push((await goal.verify()).failure);
    }
    const capsules = await goal.events('capsule.sealed');
    const bodies = goal.model.calls.map(({ rawBody }) => JSON.parse(rawBody));
    const requests = bodies.map(({ messages, tools }) => tokensOf({ messages, tools }));
    const results = new Map(
      bodies
        .flatMap((body) => body.messages)
        .filter(({ role }) => role === 'tool')
        .map((it) => [it.tool_call_id, it.content]),
    );
    const tokens = {
      repository: example.tokens,
      capsules: capsules.map(tokensOf),
      prompts: capsules
        .map((it) => ({ phase: 'execute', capsule: it }))
        .map((told) => countTokens(instructionsFor(told) + renderLeanTask(told))),
      toolList: tokensOf(bodies[0].tools),
      toolResults: sum([...results.values()].map((text) => countTokens(text))),
      modelCalls: requests.length,
      largestRequest: Math.max(...requests),
      sent: sum(requests),
      received: sum(goal.replies.map(({ toolCalls }) => tokensOf(toolCalls))),
    };
    process.stdout.write(
      `Tokens, ${hasty ? 'with a repair' : 'in one turn'}: ${JSON.stringify(tokens)}\n`,
    );

    expect(example.files).toBe(50);
    expect(Math.max(...tokens.capsules, ...tokens.prompts)).toBeLessThanOrEqual(1500);
    expect((await goal.events('artifact.published')).at(-1).files).toHaveLength(12);
    return { failures, capsules };
  }

  test('is done in one turn, and passes the verifier', async () => {
    expect((await rename(false)).failures).toEqual([null]);
  });

  test('is repaired from a lean Capsule after a hasty turn', async () => {
    const { failures, capsules } = await rename(true);
    expect(failures).toEqual(['the check "tests" fails', null]);
    expect(capsules[1].failures[0].diagnostic).toContain('session');
  });
});

test.each(['openai', 'anthropic', 'gemini'])(
  'it works over the %s API, metered, and keeps no reasoning',
  async (api) => {
    const writing = scriptOf(function* () {
      yield [call('describe', { ids: ['files.write'] })];
      const { status } = yield* commit([
        { capability: 'files.write', input: { path: 'a.md', text: 'A' } },
      ]);
      return { text: `<think>private</think>It is ${status}.` };
    });
    const goal = await bench.goalFor(
      async (it) => ({ ...(await writing(it)), reasoning: 'private' }),
      { api },
    );

    await goal.turn();

    expect(await goal.events('artifact.published')).toMatchObject([
      { summary: 'It is done.', files: [{ path: 'a.md' }] },
    ]);
    expect(goal.model.calls[0].tools.join(' ')).toBe(
      'manifest search describe read propose preview validate commit revert answer',
    );
    expect([...goal.model.keys]).toEqual([providerKey]);
    expect(
      await bench.db.reservation.count({ where: { goalId: goal.goalId, status: 'settled' } }),
    ).toBe(4);
    const blobs = (await bench.db.blob.findMany()).map(({ bytes }) =>
      Buffer.from(bytes).toString(),
    );
    const kept = [
      ...blobs,
      ...(await bench.db.turn.findMany()).flatMap(({ activity }) => activity),
    ];
    expect(kept).toContain('It is done.\n');
    expect(kept.filter((text) => /private(?!")/.test(text))).toEqual([]);
  },
);

test('a repeated key and an unknown tool get diagnostics', async () => {
  const goal = await bench.goalFor(
    scriptOf(function* () {
      const results = yield [call('answer', '{"summary":"a","summary":"b"}'), call('grep', {})];
      return answer({ question: results.map((it) => it.diagnostics[0].code).join(' ') });
    }),
  );
  await goal.turn();
  expect((await goal.events('turn.ended'))[0].answer.question).toBe('DUPLICATE_KEY UNKNOWN_TOOL');
});

test('the tool list is the same with 10 capabilities and with 4,000', async () => {
  const [model] = filesPack.descriptors.filter(({ id }) => id === 'files.read');
  const lists = [];
  for (const length of [10, 4000]) {
    const descriptors = Array.from({ length }, (_, index) => ({
      ...model,
      id: `big.t${1000 + index}`,
    }));
    const snapshot = {
      version: 1,
      descriptors: [filesPack.descriptors[0], ...descriptors.slice(1)],
      packs: [],
    };
    const digest = await putObject(bench.db, snapshot);
    const current = vi
      .spyOn(catalog, 'currentCatalog')
      .mockResolvedValue({ digest, snapshot, suspended: [] });
    onTestFinished(() => current.mockRestore());
    const script = scriptOf(function* () {
      const [{ capabilities }] = yield [call('describe', { ids: [descriptors.at(-1).id] })];
      return answer({ summary: capabilities[0].id });
    });
    const goal = await bench.goalFor(script, { capabilities: ['big.*'] });
    await goal.turn();
    expect((await goal.events('turn.ended'))[0].answer.summary).toBe(`big.t${999 + length}`);
    lists.push(...goal.model.calls.map(({ rawBody }) => JSON.stringify(JSON.parse(rawBody).tools)));
  }
  expect(lists).toEqual(Array(4).fill(lists[0]));
});

// A fault is tried once more, so each count is that of two attempts.
test.each([
  [{ toolCalls: [call('read', '{"capability":')] }, 6, /same way 3 times.*INVALID_JSON/],
  [
    { error: { status: 500, message: 'Out of memory' } },
    2,
    /"small" of the provider "local" failed with status 500: Out of memory\./,
  ],
])('always replying %j is a fault', async (reply, calls, problem) => {
  const goal = await bench.goalFor(() => reply);
  expect(await goal.turn()).toMatchObject({
    status: 'failed',
    problem: expect.stringMatching(problem),
  });
  expect(goal.model.calls).toHaveLength(calls);
});

test('a budget that runs out ends the turn', async () => {
  const reply = { toolCalls: [read('files.list', {})], usage: { input: 9000 } };
  const goal = await bench.goalFor(() => reply, { budget: { tokens: 15_000 } });
  expect(await goal.turn()).toMatchObject({
    status: 'exhausted',
    shortfall: { dimension: 'tokens' },
  });
  expect(goal.model.calls).toHaveLength(1);
});

/** The loop alone, for replies that aimock cannot word. */
async function runBare(
  fetch,
  { api = 'openai', signal = new AbortController().signal, ...more } = {},
) {
  const tools = [{ name: 'read', description: '', inputSchema: { type: 'object' } }];
  const callAll = vi.fn(async () => [{ ok: true, content: {} }]);
  const kernel = { tools, callAll, answer: () => null };
  const model = await connectModel({ api, url: 'http://gateway.invalid', fetch }, 'small', 'token');
  const request = {
    agent: { model: 'small', provider: 'local' },
    phase: 'execute',
    capsule,
    kernel,
    signal,
    ...more,
  };
  return { end: await runModelLoop(request, model, { mostSteps: 4, onSaid() {} }), callAll };
}

const streaming =
  (...events) =>
  async () =>
    new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
const saying = (content, finish_reason) =>
  streaming({ choices: [{ delta: { content }, finish_reason }] });

test("Anthropic's arguments arrive as written, and a model that never answers is stopped", async () => {
  const argumentsJson = '{"a": 1, "a": 2}';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const fetch = streaming(
    { type: 'message_start', message: { usage } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: { type: 'tool_use', id: 'c', name: 'read', input: {} },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: { type: 'input_json_delta', partial_json: argumentsJson },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage },
    { type: 'message_stop' },
  );

  const { end, callAll } = await runBare(fetch, { api: 'anthropic' });

  expect(callAll.mock.calls).toEqual(Array(4).fill([[{ tool: 'read', argumentsJson }]]));
  expect(end.answer.summary).toContain('stopped after 4 model calls');
});

test.each([
  [
    'a call in text',
    saying('{"name": "read", "arguments": {}}', 'stop'),
    /fault.*tool call as text/,
  ],
  ['a cut reply', saying('I will', 'length'), /fault.*output limit/],
  ['only thoughts', saying('<think>private', 'stop'), /fault.*was empty/],
  ['a filtered reply', saying('', 'content_filter'), /cannotProceed/],
  ['a question in text', saying('{"question": "Which?"}', 'stop'), /"kind":"question"/],
  [
    'an error in the stream',
    streaming({ error: { message: 'Context length exceeded' } }),
    /fault.*32,000/,
  ],
  ['another format', streaming({ thought: 'private' }), /fault.*not in the form/],
  ['a web page', async () => new Response('<html>'), /fault/],
])('%s is not taken for finished work', async (_, fetch, ending) => {
  const end = JSON.stringify((await runBare(fetch)).end);
  expect(end).toMatch(ending);
  expect(end).not.toContain('private');
});

/** The loop in one phase with the real `answer` tool, and a model that gives `replies` in turn. */
async function runIn(phase, ...replies) {
  const session = {
    dependencies: { secrets: { scrub: (text) => text.replaceAll('hunter2', '***') } },
    request: { proposals: ['A'], onAnswer() {} },
    journal: { note() {} },
    answer: null,
  };
  const tool = answerTool(phase);
  const run = ({ argumentsJson }) =>
    tool.run(session, JSON.parse(argumentsJson)).then(
      (content) => ({ ok: true, content }),
      ({ diagnostics }) => ({ ok: false, content: { diagnostics } }),
    );
  const kernel = {
    tools: [{ ...tool, name: 'commit' }, tool],
    callAll: (calls) => Promise.all(calls.map(run)),
    answer: () => session.answer,
  };
  const bodies = [];
  const fetch = (_, { body }) => {
    const reply = replies[bodies.push(JSON.parse(body)) - 1];
    if (typeof reply === 'string') return saying(reply, 'stop')();
    const called = { name: 'answer', arguments: JSON.stringify(reply) };
    const delta = { tool_calls: [{ index: 0, id: 'c', type: 'function', function: called }] };
    return streaming({ choices: [{ delta, finish_reason: 'tool_calls' }] })();
  };
  const told = { phase, capsule: { ...capsule, role: 'other', proposals: [proposal] } };
  return { ...(await runBare(fetch, { ...told, kernel })), bodies };
}

test.each([
  ['propose', { approach: 'Use hunter2' }, { kind: 'proposal', approach: 'Use ***' }],
  [
    'challenge',
    { challenges: [{ proposal: 'a', claim: 'c' }] },
    { challenges: [{ proposal: 'A' }] },
  ],
  ['bid', { claims: [] }, { kind: 'claims' }],
  ['execute', { summary: 'Found' }, { kind: 'done' }],
  ['review', { verdict: 'fail', findings: 'f' }, { verdict: 'fail', findings: ['f'] }],
])('in %s the answer tool is flat, and no plan tool is offered', async (phase, given, read) => {
  const { end, bodies } = await runIn(phase, given);
  expect(end).toMatchObject({ answer: read });
  const [{ tools }] = bodies;
  expect(tools.map((tool) => tool.function.name)).toEqual(['answer']);
  expect(tools[0].function.parameters.properties).toHaveProperty(Object.keys(given)[0]);
  expect(JSON.stringify(tools)).not.toMatch(/anyOf|oneOf|\$ref|"null"/);
});

test.each([
  ['Fine.', { verdict: 'pass' }, { answer: { verdict: 'pass' } }],
  [{ verdict: 'fine' }, 'So: {"verdict": "pass"}.', { answer: { verdict: 'pass' } }],
  ['Fine.', { verdict: 'fine' }, { kind: 'malformed', askedAgain: true }],
  [{ summary: 'Fine' }, 'Fine.', { kind: 'malformed', askedAgain: true }],
])('after the review %j it is asked once more, and gives %j', async (first, second, ending) => {
  const { end, bodies } = await runIn('review', first, second, { verdict: 'fail' });
  expect(end).toMatchObject(ending);
  expect(bodies).toHaveLength(2);
  expect(bodies[1].messages.at(-1).content).toContain('`verdict`');
});

test("other agents' work is fenced, and stays lean however much they wrote", () => {
  const long = 'It fails on ``` and on an empty list. '.repeat(500);
  const many = Array(20).fill(long);
  const wordy = {
    ...proposal,
    approach: long,
    risks: many,
    trial: { ...proposal.trial, diff: long },
    challenges: many.map((claim) => ({ kind: 'risk', about: 'all', claim })),
  };
  const handoffs = [{ role: 'tester', summary: long, citations: [] }];
  const lean = leanCapsule({ ...capsule, proposals: [wordy], handoffs });
  const task = renderLeanTask({ phase: 'execute', capsule: lean });

  expect(countTokens(task)).toBeLessThan(5000);
  expect(task).toMatch(/Meet each Challenge.*parts of the Proposals.*parts of the Handoffs/s);
  expect(task.replace(/^````\n.*?\n````$/gms, '')).not.toContain('It fails');
});

test('a cancel ends it in the middle of a reply', async () => {
  const cancel = new AbortController();
  const silent = async (_, { signal }) => {
    setTimeout(() => cancel.abort());
    const start = (stream) => signal.addEventListener('abort', () => stream.error(signal.reason));
    return new Response(new ReadableStream({ start }));
  };
  expect((await runBare(silent, cancel)).end).toEqual({ kind: 'aborted' });
});

test('the conversation stays bounded, and keeps the task and the latest result', () => {
  const history = createHistory('The task');
  for (let step = 0; step < 100; step++) {
    const message = { role: 'assistant', content: 'x'.repeat(2000) };
    const content = { text: `result ${step} ${'y'.repeat(6000)}` };
    history.addResults({ message, calls: [{ id: `${step}`, tool: 'read' }] }, [
      { ok: true, content },
    ]);
    const sent = JSON.stringify(history.messages());
    expect(sent.length).toBeLessThan(81_000);
    expect(sent).toContain(content.text);
  }
  expect(history.messages()[0].content).toMatch(
    /^The task\s+Your first \d+ responses were dropped/,
  );
  expect(JSON.stringify(history.messages())).toContain('This result was dropped');
});

test('a Capsule with a long past stays lean, and says what it lacks', () => {
  const many = (make) => Array.from({ length: 40 }, (_, index) => make(index));
  const long = 'at Object.run (/sandbox/checkout/src/sum.js:12:7)\n'.repeat(60);
  const lean = leanCapsule({
    ...capsule,
    attachments: many((n) => ({
      name: `${n}.md`,
      path: `/sandbox/attachments/${n}.md`,
      text: long,
    })),
    changedPaths: many((n) => `src/accounts/module-${n}.js`),
    progress: many((turn) => ({ turn, agent: 'bare', status: 'completed', summary: long })),
    failures: many((n) => ({
      name: `check ${n}`,
      diagnostic: `exit code 1\n${long}not ok 3 - sums\n${long}`,
    })),
  });

  expect(tokensOf(lean)).toBeLessThanOrEqual(1500);
  expect(renderLeanTask({ phase: 'execute', capsule: lean })).toMatch(
    /exit code 1.*not ok 3 - sums[\s\S]*38 earlier turns\n- 37 more failures/,
  );
});
