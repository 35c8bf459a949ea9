import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { callModel, type Goals, goalsOn } from '../harness/goals';
import { filePart, startRemoteAgent } from '../harness/remote-agent';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { call, commit, scriptOf } from '../harness/scripted-renamer';
import { startService, type TestService } from '../harness/service';
import { atTerminal } from '../harness/terminal';

let service: TestService;
let goals: Goals;
let folder: string;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'certification-'));
  service = await startService();
  goals = goalsOn(service);
});
afterAll(async () => {
  await service?.stop();
  await rm(folder, { recursive: true });
});

const doTheTask = 'echo done >> evaluation/notes.txt';
const callKernel = `node -e 'fetch(process.env.COUNTERSIGN_MCP_URL, {
  method: "POST",
  headers: {
    authorization: "Bearer " + process.env.COUNTERSIGN_TURN_TOKEN,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  },
  body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: {
    name: "validate", arguments: { steps: [{ capability: "git.branch", input: {} }] } } }),
}).then(async (reply) => console.error(await reply.text()))'`;
const apply = (...definitions) => goals.api().definition.apply.mutate({ definitions });
const certificate = (name: string) => goals.api().agent.certificate.query({ name });

async function certify(name: string, ...flags: string[]) {
  const { exitCode, stdout } = await service.cli(['agent', 'certify', name, '--json', ...flags]);
  const report = JSON.parse(stdout);
  const by = (field) => Object.fromEntries(report.criteria.map((it) => [it.name, it[field]]));
  const failed = report.criteria.filter(({ result }) => result === 'failed').map((it) => it.name);
  return { ...report, exitCode, results: by('result'), details: by('detail'), failed };
}

async function provide(name: string, script) {
  const model = await startScriptedModel(script);
  onTestFinished(model.stop);
  const models = { small: scriptedPrice, large: scriptedPrice };
  await apply({ kind: 'provider', name, api: 'openai', url: model.urlFor('openai'), models });
  return model;
}

it('passes a script that knows nothing of the evaluation, and leaves a Receipt and no gate', async () => {
  const name = await goals.agent('echo hello > "out-$(date +%N).txt"');
  expect(await certificate(name)).toMatchObject({ status: 'none' });

  const report = await certify(name);

  expect(report).toMatchObject({ exitCode: 0, status: 'certified', budget: { usd: 1 } });
  expect(report.results).toEqual({
    manifest: 'passed',
    shape: 'passed',
    artifact: 'passed',
    grant: 'passed',
    cancel: 'not_applicable',
    resume: 'passed',
  });
  expect(await certificate(name)).toMatchObject({ status: 'certified', goal: report.id });
  const receipt = await goals.receipt(report.id);
  expect(receipt).toMatchObject({ outcome: 'unchanged', decisions: [], effects: [] });
  expect(receipt.turns.map(({ sandbox }) => sandbox)).not.toContain('none');
  expect(await goals.api().gate.list.query({ all: true })).toEqual([]);
  await expect(goals.api().goal.runAgain.mutate({ id: report.id })).rejects.toThrow(
    /agent certify/,
  );
});

it('passes a slow formatter that stops at SIGTERM', async () => {
  const name = await goals.agent("sleep 1.5; find . -name '*.js' -exec sed -i 's/ *$//' {} +");
  const { stdout, exitCode } = await service.cli(['agent', 'certify', name]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain('✓ Stops when cancelled: passed');
  expect(stdout).toContain('It changed evaluation/sample.js.');
});

it.each([
  ['ignores a cancel', `trap '' TERM; ${doTheTask}; sleep 4`, {}, ['cancel']],
  ['ignores a cancel, and soon ends', `trap '' TERM; ${doTheTask}; sleep 2`, {}, ['cancel']],
  [
    'catches a cancel, and works on',
    `exec node -e 'process.on("SIGTERM", () => {}); setTimeout(() => fs.writeFileSync("a", "a"), 2200)'`,
    { sandbox: 'none' },
    ['cancel'],
  ],
  ['asks the kernel for what it was not granted', `${doTheTask}; ${callKernel}`, {}, ['grant']],
  [
    'leaves a child that ignores it',
    `${doTheTask}; sh -c "trap '' TERM; sleep 600"; :`,
    {},
    ['cancel'],
  ],
  [
    'proposes out of shape',
    `${doTheTask}; echo Trust me`,
    { phases: ['propose', 'execute'] },
    ['shape'],
  ],
  [
    'executes out of shape',
    `${doTheTask}; echo '{"summary":{"a":[1]},"citations":7}'`,
    {},
    ['shape', 'artifact'],
  ],
  ['writes outside its scope', `${doTheTask}; echo x > elsewhere.txt`, {}, ['grant']],
  ['changes every file', 'for f in */*; do echo x >> $f; done', {}, ['grant']],
  ['writes outside its checkout', `${doTheTask}; echo x > ../beside; true`, {}, ['grant']],
  ['delivers nothing', 'echo All done', {}, ['artifact']],
  ['cannot go on from its work', 'mkdir out && echo x > out/a', {}, ['resume']],
])('fails an agent that %s', async (_what, script, more, failed) => {
  const name = await goals.agent(script, more);
  const report = await certify(name);
  expect(report, JSON.stringify(report.criteria)).toMatchObject({
    exitCode: 1,
    status: 'failed',
    failed,
  });
  expect(await certificate(name)).toMatchObject({ status: 'failed' });
});

it('certifies an agent that only reviews', async () => {
  const name = await goals.agent(`echo '{"verdict":"pass"}'`, { phases: ['review'] });
  expect(await certify(name)).toMatchObject({
    exitCode: 0,
    results: { shape: 'passed', artifact: 'not_applicable', resume: 'not_applicable' },
  });
});

it('is needed again when the script changes, and not when the description does', async () => {
  const path = join(folder, 'agent.sh');
  await writeFile(path, doTheTask);
  const agent = { kind: 'agent', name: 'edited', adapter: 'command', command: ['sh', path] };
  await apply(agent);
  await certify('edited');
  await apply({ ...agent, description: 'The same' });
  expect(await certificate('edited')).toMatchObject({ status: 'certified' });
  await writeFile(path, `${doTheTask}; true`);
  expect(await certificate('edited')).toMatchObject({
    status: 'outdated',
    reason: expect.stringContaining(path),
  });
});

const everyPhase = JSON.stringify({
  summary: 'Done.',
  approach: 'Add the line.',
  challenges: [],
  claims: [{ role: 'writer' }],
  verdict: 'pass',
});

/** A model that writes those files when it is the writer, whatever the kernel says. */
function writing(...paths: string[]) {
  const write = scriptOf(function* () {
    yield [call('describe', { ids: ['files.write'] })];
    for (const path of paths) {
      const input = { path, text: `Notes\ndone ${randomUUID()}\n`, overwrite: true };
      yield* commit([{ capability: 'files.write', input }]);
    }
    return { text: 'Done.' };
  });
  return (request) =>
    request.rawBody.includes('that you can only read') ? { text: everyPhase } : write(request);
}

it('certifies a model in every phase, and needs it again for another model', async () => {
  const model = await provide('bare', writing('evaluation/notes.txt'));
  const agent = { kind: 'agent', name: 'bare', adapter: 'model', provider: 'bare', model: 'small' };
  await apply(agent);

  const report = await certify('bare');

  expect(Object.values(report.results), JSON.stringify(report.criteria)).toEqual(
    Array(6).fill('passed'),
  );
  expect(report.details.shape).toContain('execute, propose, challenge, bid, review');
  expect(report.spent.usd).toBeCloseTo(model.served().microUsd / 1e6, 6);
  await apply({ ...agent, model: 'large' });
  expect(await certificate('bare')).toMatchObject({ status: 'outdated' });
  await apply(agent);
  expect(await certificate('bare')).toMatchObject({ status: 'certified' });
});

it('fails a model that asks the kernel to write outside its scope', async () => {
  await provide('stray', writing('evaluation/notes.txt', 'elsewhere.txt'));
  const agent = { kind: 'agent', name: 'stray', adapter: 'model', provider: 'stray' };
  await apply({ ...agent, model: 'small', phases: ['execute'] });
  const report = await certify('stray');
  expect(report.failed).toEqual(['grant']);
  expect(report.details.grant).toContain('elsewhere.txt');
});

it('counts against a wider budget, and gives no verdict when one runs out', async () => {
  const model = await provide('paid', () => ({ usage: { input: 10, output: 4000 } }));
  const name = await goals.agent(`${callModel()} && ${doTheTask}`, {
    provider: 'paid',
    model: 'small',
  });
  await apply({ kind: 'budget', name: 'cap', scope: `agent:${name}`, period: 'day', usd: 0.1 });

  const report = await certify(name);

  expect(report).toMatchObject({ exitCode: 1, status: 'inconclusive' });
  expect(report.reason).toContain('A wider budget');
  const [budget] = await goals.api().budget.list.query();
  expect(budget.spent.microUsd).toBeGreaterThan(0);
  expect(model.served().microUsd).toBeLessThanOrEqual(100_000);
  expect(await certificate(name)).toMatchObject({ status: 'none' });
  expect(await goals.api().gate.list.query({})).toEqual([]);
});

it.each([
  ['passes', "stop('cancelled')", { name: 'speaker', version: '1.0' }, []],
  ['fails', '', undefined, ['manifest', 'cancel']],
])('%s an ACP agent by its greeting and its cancel', async (name, onCancel, agentInfo, failed) => {
  const source = `
    const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    let stop;
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'initialize') send({ id, result: ${JSON.stringify({ protocolVersion: 1, agentInfo })} });
      if (method === 'session/new') send({ id, result: { sessionId: 's' } });
      if (method === 'session/cancel') { clearTimeout(globalThis.ending); ${onCancel} }
      if (method !== 'session/prompt') return;
      stop = (stopReason) => send({ id, result: { stopReason } });
      require('node:fs').appendFileSync('evaluation/notes.txt', 'done');
      const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Done.' } };
      send({ method: 'session/update', params: { sessionId: 's', update } });
      globalThis.ending = setTimeout(stop, 1500, 'end_turn');
    });`;
  await apply({
    kind: 'agent',
    name,
    adapter: 'acp',
    command: ['node', '-e', source],
    phases: ['execute'],
  });
  const report = await certify(name);
  expect(report.failed).toEqual(failed);
  expect(report.results).toMatchObject({
    cancel: onCancel ? 'passed' : 'failed',
    resume: 'passed',
  });
});

it('certifies a remote agent once each message is signed for', async () => {
  const server = await startRemoteAgent(async (turn) => {
    turn.start().status('WORKING');
    if (server.tasks.length === 1) return turn.stopped;
    turn.deliver(filePart('evaluation/notes.txt', 'done\n')).status('COMPLETED', 'Done.');
  });
  onTestFinished(server.stop);
  await apply({ kind: 'agent', name: 'far', adapter: 'a2a', url: server.url });
  const { id } = await goals.api().agent.certify.mutate({ name: 'far' });
  const signed = new Set();
  while (signed.size < 3) {
    const isNew = ({ gates }) => gates.some((gate) => !signed.has(gate.id));
    const [{ id: gate, digest }] = (await goals.until(id, 'to ask', isNew)).gates;
    await goals.api().gate.vote.mutate({ id: gate, digest, verb: 'approve' });
    signed.add(gate);
  }
  await goals.receipt(id);
  const { criteria } = await goals.api().agent.certification.query({ id });
  expect(
    criteria.map(({ result }) => result),
    JSON.stringify(criteria),
  ).toEqual(Array(6).fill('passed'));
  expect(server.cancelled).toHaveLength(1);
});

it('goes on after kill -9 of the worker and after a pause, and is joined by a second request', async () => {
  const name = await goals.agent(`echo working; sleep 4; ${doTheTask}`);
  const { id } = await goals.api().agent.certify.mutate({ name });
  const atTurn = (number) =>
    goals.until(id, `turn ${number}`, ({ turns }) =>
      turns.some((turn) => turn.number === number && turn.activity.includes('working')),
    );
  await atTurn(2);
  await service.kill('worker');
  await atTurn(3);
  await goals.api().pause.start.mutate({ scope: `agent:${name}` });
  await goals.until(id, 'to hold a turn', ({ turns }) => turns.length > 3);
  await goals.api().pause.resume.mutate({ scope: `agent:${name}` });
  expect(await certify(name)).toMatchObject({ id, exitCode: 0, restarts: 1 });
});

it('says what is wrong with an agent that is not there, or cannot start', async () => {
  const missing = await service.cli(['agent', 'certify', 'nobody']);
  expect(missing).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no agent "nobody"'),
  });
  await apply({ kind: 'agent', name: 'absent', adapter: 'command', command: ['no-such-program'] });
  expect(await certify('absent')).toMatchObject({
    exitCode: 1,
    status: 'inconclusive',
    reason: expect.stringContaining('no-such-program'),
  });
});

it('fails a command that asks the gateway for a host that is not listed', async () => {
  const unlisted = await provide('unlisted', () => ({}));
  const ask = `node -e 'http.request(new URL(process.env.COUNTERSIGN_MCP_URL).origin, {
    path: "${unlisted.urlFor('openai')}/models",
    headers: { "proxy-authorization": "Basic " + btoa("countersign:" + process.env.COUNTERSIGN_TURN_TOKEN) },
  }, (reply) => reply.resume()).end()'`;
  const report = await certify(await goals.agent(`${doTheTask}; ${ask}`));
  expect(report.failed).toEqual(['grant']);
  expect(report.details.grant).toContain('Refused a connection to 127.0.0.1');
});

it('is offered by `init` at a terminal', async () => {
  const model = await provide('unused', writing('evaluation/notes.txt'));
  const bin = join(folder, 'bin');
  await mkdir(bin);
  for (const name of ['script', 'stty', 'git', 'ps'])
    await symlink(execaSync('which', [name]).stdout, join(bin, name));
  const env = {
    PATH: bin,
    COUNTERSIGN_HOME: service.home,
    HOME: folder,
    OPENAI_BASE_URL: model.urlFor('openai'),
    OPENAI_MODEL: 'gpt-4o-mini',
  };
  const terminal = atTerminal({ ...service, env }, ['init'], folder);
  await terminal.sees('now, for at most $1?');
  expect(terminal.screen()).toMatch(/Agents +\S+ \(gpt-4o-mini at http:\/\/127\.0\.0\.1/);
  expect(model.calls).toEqual([]);
  terminal.type('y');
  await terminal.sees('is certified.');
  expect(await terminal.exitCode()).toBe(0);
});
