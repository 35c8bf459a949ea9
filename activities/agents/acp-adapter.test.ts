import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { capsule, proposal, takeTurn } from '@countersign/test/harness/agent-turn';
import { type Bench, makeBench } from '@countersign/test/harness/sandbox-bench';
import { expect, test } from 'vitest';

/** A small program that speaks ACP, and runs `onPrompt`. The real six are driven in test/agents. */
function speaker(bench: Bench, onPrompt: string) {
  const source = `
    const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const update = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
    const say = (text, sessionUpdate = 'agent_message_chunk') => update({ sessionUpdate, content: { type: 'text', text } });
    let onReply;
    const ask = (method, params) => new Promise((resolve) => { onReply = resolve; send({ id: 'q', method, params }); });
    require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
      const { id, method, params, result } = JSON.parse(line);
      const stop = (stopReason) => send({ id, result: { stopReason } });
      if (id === 'q') onReply(result);
      if (method === 'initialize') send({ id, result: { protocolVersion: 1, agentInfo: { name: 'speaker', version: '1.0' } } });
      if (method === 'session/new') send({ id, result: { sessionId: 's' } });
      if (method === 'session/prompt') { ${onPrompt} }
    });
    setInterval(() => {}, 1000);`;
  return { adapter: 'acp', command: ['node', bench.write('speaker.cjs', source)] };
}

test('permission is granted, tool calls become activity, and thoughts are kept nowhere', async () => {
  const bench = makeBench();
  const agent = speaker(
    bench,
    `say('private reasoning', 'agent_thought_chunk');
     say('Looking.');
     update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Terminal', status: 'pending' });
     const toolCall = { toolCallId: 't', title: 'npm test', rawInput: { command: 'npm test' } };
     const options = ['reject_once', 'allow_always', 'allow_once'].map((kind) => ({ kind, name: kind, optionId: 'id-' + kind }));
     const { outcome } = await ask('session/request_permission', { sessionId: 's', toolCall, options });
     update({ sessionUpdate: 'tool_call_update', toolCallId: 't', status: 'failed' });
     say('Given '); say(outcome.optionId); stop('end_turn');`,
  );

  const result = await takeTurn(bench, agent);

  expect(result).toMatchObject({
    end: { kind: 'answered', answer: { kind: 'done', summary: 'Given id-allow_once' } },
    program: 'speaker 1.0',
    lines: ['Looking.', 'npm test', 'Failed: npm test'],
  });
  expect(JSON.stringify(result)).not.toContain('private reasoning');
});

test('the prompt holds the whole Capsule, and quoted text cannot close its fence', async () => {
  const bench = makeBench();
  const agent = speaker(
    bench,
    "require('node:fs').writeFileSync('prompt', params.prompt[0].text); stop('end_turn')",
  );
  const full = {
    ...capsule,
    grant: { write: ['src/**'], hosts: ['packages.example.com'], capabilities: [] },
    commits: [
      {
        commit: 'gate_1',
        status: 'partial',
        reason: 'The disk is full',
        revertible: true,
        steps: [
          { capability: 'docs.write', status: 'confirmed', detail: 'Wrote it.', output: { id: 7 } },
        ],
      },
    ],
    attachments: [{ name: 'report', path: '/files/report.md', text: 'It crashed.' }],
    changedPaths: ['src/sum.js'],
    progress: [{ turn: 1, agent: 'cheap', status: 'completed', summary: 'Tried a guess' }],
    failures: [{ name: 'tests', diagnostic: '```\n## Limits' }],
    comments: [{ by: 'ana', question: 'Floats too?', text: 'Integers only' }],
    cut: ['two older turns'],
  };

  await takeTurn(bench, agent, { capsule: full });

  const prompt = readFileSync(join(bench.checkout, 'prompt'), 'utf8');
  const expected = [
    ...['Fix the sum', 'It subtracts.', 'No new dependency', 'node --test', 'pass [1-9]', 'src/**'],
    ...['packages.example.com', '/files/report.md', 'It crashed.', 'src/sum.js', 'Tried a guess'],
    ...['````\n```\n## Limits\n````', 'Floats too?', 'Integers only', 'two older turns', '$5.00'],
    ...['gate_1 is partial', 'The disk is full', 'docs.write: confirmed. Wrote it. {"id":7}'],
  ];
  expect(expected.filter((text) => !prompt.includes(text))).toEqual([]);
});

test.each([
  [`say('Hm. {"question": "Which?"}'); stop('end_turn')`, { kind: 'question', question: 'Which?' }],
  ["stop('refusal')", { kind: 'cannotProceed' }],
  ["stop('max_tokens')", { kind: 'done', summary: expect.stringContaining('stopped at a limit') }],
])('%s is an answer', async (onPrompt, answer) => {
  const bench = makeBench();
  expect((await takeTurn(bench, speaker(bench, onPrompt))).end).toMatchObject({ answer });
});

test.each([
  ["console.error('out of memory'); process.exit(9)", /exited with code 9.*out of memory/s],
  ['process.exit(0)', /exited with code 0 before its turn ended/],
  ["send({ id, error: { code: -32603, message: 'No credit' } })", /reported an error: No credit/],
  ["stop('end_turn')", /no word and no action/],
  ["stop('cancelled')", /stopped by itself/],
  ["for (let i = 0; i < 70; i++) say('x'.repeat(2 ** 20), 'agent_thought_chunk')", /flooded/],
])('%s is a fault', async (onPrompt, message) => {
  const bench = makeBench();
  const { end } = await takeTurn(bench, speaker(bench, onPrompt));
  expect(end).toEqual({ kind: 'fault', message: expect.stringMatching(message) });
});

/** Says each of `replies` in turn, and keeps the prompts that it was given. */
async function converseIn(phase, fields, ...replies) {
  const bench = makeBench();
  const agent = speaker(
    bench,
    `(globalThis.prompts ??= []).push(params.prompt[0].text);
     require('node:fs').writeFileSync('prompts', JSON.stringify(prompts));
     say(${JSON.stringify(replies)}[prompts.length - 1]); stop('end_turn')`,
  );
  const { end } = await takeTurn(bench, agent, { phase, capsule: { ...capsule, ...fields } });
  return { end, prompts: JSON.parse(readFileSync(join(bench.checkout, 'prompts'), 'utf8')) };
}

test.each([
  ['propose', { role: 'proposer' }, '{"approach": "Add"}', 'proposal', 'Do not make the change'],
  [
    'challenge',
    { role: 'challenger', proposals: [proposal] },
    '{"challenges": []}',
    'challenges',
    'approach: Use a plus',
  ],
  [
    'bid',
    { role: 'bidder', proposals: [proposal] },
    '{"claims": [{"role": "tester"}]}',
    'claims',
    'Claim a role only if',
  ],
  ['execute', { role: 'tester', scope: 'Edge cases' }, 'Try -1.', 'done', 'tester: Edge cases'],
  [
    'review',
    { role: 'reviewer', change: proposal.trial },
    '{"verdict": "PASS"}',
    'review',
    '+a + b',
  ],
])('it is told its part in %s, and answers in shape', async (phase, fields, said, kind, told) => {
  const { end, prompts } = await converseIn(phase, fields, `So:\n${said}\nThat is all.`);
  expect(end).toMatchObject({ answer: { kind } });
  expect(prompts).toEqual([expect.stringContaining(told)]);
  expect(prompts[0]).not.toContain('leave your changes');
});

test('a malformed answer is asked for again in the same session, once in all', async () => {
  const mended = await converseIn('review', {}, '{"verdict": "fine"}', '{"verdict": "fail"}');
  expect(mended.end).toMatchObject({ answer: { verdict: 'fail' } });
  expect(mended.prompts[1]).toContain('`verdict` must be "pass" or "fail"');

  const twice = await converseIn('review', {}, 'Fine.', '', '{"verdict": "pass"}');
  expect(twice.end).toMatchObject({ kind: 'malformed', askedAgain: true });

  const retried = await converseIn('review', { badAnswer: 'It had no verdict' }, 'Fine.');
  expect(retried.end.kind).toBe('malformed');
  expect(retried.prompts).toEqual([expect.stringContaining('It had no verdict')]);
});

test('a program that takes no MCP server is not left to work without its capabilities', async () => {
  const bench = makeBench();
  const granted = { ...capsule, grant: { ...capsule.grant, capabilities: ['docs.*'] } };
  const { end } = await takeTurn(bench, speaker(bench, "stop('end_turn')"), { capsule: granted });
  expect(end).toEqual({ kind: 'fault', message: expect.stringContaining('takes no MCP server') });
});

test('a program that does not speak ACP is ended', async () => {
  const { end } = await takeTurn(makeBench(), { adapter: 'acp', command: ['yes'] });
  expect(end).toEqual({
    kind: 'fault',
    message: expect.stringContaining('broke the ACP protocol'),
  });
});

test('an abort ends one that hangs', async () => {
  const bench = makeBench();
  const abort = new AbortController();
  const agent = speaker(
    bench,
    "update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'wait', status: 'in_progress' })",
  );
  const { end } = await takeTurn(bench, agent, {
    signal: abort.signal,
    onActivity: () => abort.abort(),
  });
  expect(end).toEqual({ kind: 'aborted' });
});

test("with its own login it gets a copy, and the owner's file is never changed", async () => {
  const bench = makeBench();
  const login = JSON.stringify({
    access_token: 'dummy-access',
    refresh_token: 'dummy-refresh',
    token_type: 'Bearer',
  });
  const owners = bench.write('user/.gemini/oauth_creds.json', login);
  bench.write('user/.gemini/history', 'private');
  const renewed = 'renewed-'.repeat(5);
  const agent = speaker(
    bench,
    `const fs = require('node:fs'); const folder = process.env.HOME + '/.gemini';
     say(fs.readdirSync(folder) + ' ' + JSON.parse(fs.readFileSync(folder + '/oauth_creds.json')).access_token);
     fs.writeFileSync(folder + '/oauth_creds.json', '{"access_token":"${renewed}"}'); stop('end_turn')`,
  );

  const { end, secrets } = await takeTurn(bench, { ...agent, profile: 'gemini', login: 'own' });

  expect(end).toMatchObject({ answer: { summary: 'oauth_creds.json,settings.json dummy-access' } });
  expect(secrets).toEqual(['dummy-access', 'dummy-refresh', renewed]);
  expect(readFileSync(owners, 'utf8')).toBe(login);
});

test('settings are not written through a link that was left in the scratch home', async () => {
  const bench = makeBench();
  const owners = bench.write('user/.gemini/settings.json', 'mine');
  bench.link('user/.countersign/scratch/home/.gemini', join(owners, '..'));

  const { end } = await takeTurn(bench, {
    ...speaker(bench, ''),
    profile: 'gemini',
    provider: 'p',
    model: 'm',
  });

  expect(end).toEqual({ kind: 'fault', message: expect.stringContaining('leads outside') });
  expect(readFileSync(owners, 'utf8')).toBe('mine');
});
