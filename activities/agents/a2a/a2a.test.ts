import { generateKeyPairSync } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { filePart, startRemoteAgent } from '@countersign/test/harness/remote-agent';
import { until } from '@countersign/test/harness/until';
import { openWorkbench } from '@countersign/test/harness/workbench';
import { Agent } from '@countersign/workflows/protocol/definitions';
import { Submission } from '@countersign/workflows/protocol/goal';
import {
  artifactIn,
  effectsIn,
  eventsOf,
  gatesIn,
  standingEffects,
} from '@countersign/workflows/rules/story';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { takeStep } from '../../effects/take-step';
import { withdrawSends } from '../../effects/withdraw-sends';
import { castVote } from '../../gates/cast-vote';
import { openGate } from '../../gates/open-gate';
import { closeRun } from '../../goals/close-run';
import { freeze } from '../../goals/freeze';
import { cancelGoal } from '../../goals/stop-goal';
import { submitGoal } from '../../goals/submit-goal';
import { readStory } from '../../ledger/chain';
import { pause, resume } from '../../pause/change-pause';
import { createDependencies } from '../../service/dependencies';
import { createLog } from '../../service/log';
import { queueTurn, takeTurn } from '../../turns/take-turn';
import { layFiles } from './lay-files';
import { preflightRemote } from './preflight';

const bench = await openWorkbench();
afterAll(bench.close);
const { db } = bench;
await mkdir(bench.home.root, { recursive: true });
const { privateKey } = generateKeyPairSync('ed25519');
await writeFile(bench.home.signingKey, privateKey.export({ type: 'pkcs8', format: 'pem' }));
bench.env.FAR_TOKEN = 'far-token-123456';
const log = createLog('test', bench.secrets, 'error');
const dependencies = await createDependencies({ ...bench, log, examplesFolder: '/none' });
const admin = await callerWith(db, 'admin');
await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
const rule = (effect) => ({
  name: effect,
  gates: ['action'],
  when: `plan.capabilities == ["a2a.send"] && goal.title == "${effect}" && !agent.metered`,
  effect,
});
await define(
  db,
  { kind: 'settings', selfApproval: true },
  { kind: 'policy', name: 'sends', rules: [rule('allow'), { ...rule('deny'), reason: 'Keep it' }] },
);
const repository = await bench.repository({ 'notes.txt': 'Launch on Friday.\n' });
const token = { env: 'FAR_TOKEN' };
const patch =
  '--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1 @@\n-Launch on Friday.\n+Launch on Monday.\n';
const finish = (turn) => turn.start().status('COMPLETED', 'Done.');
const hang = (turn) => turn.start().status('WORKING', 'Thinking').stopped;

async function serve(script, options?) {
  const server = await startRemoteAgent(script, options);
  onTestFinished(server.stop);
  return server;
}

/** A Goal for the agent at `server`, with the workflow's part played by the test. */
async function goalFor(server, { agent: fields = {}, ...more } = {}) {
  const agent = `far-${crypto.randomUUID()}`;
  await define(db, { kind: 'agent', name: agent, adapter: 'a2a', url: server.url, ...fields });
  const goal = { kind: 'goal', title: 'allow', brief: 'Move the launch', agent, ...more };
  const goalId = await submitGoal(admin, Submission.parse(goal));
  await freeze(dependencies, goalId);
  const story = () => readStory(db, goalId);
  const inputOf = (number) => ({ goalId, number, agent, duty: { kind: 'write' }, artifact: null });
  async function queue(number = 1) {
    for (;;) {
      const found = await queueTurn(db, inputOf(number));
      if (found?.kind !== 'unsent') return found;
      await takeStep(dependencies, { goalId, gateId: found.gateId, index: 0 });
    }
  }
  const gate = async () => gatesIn(await story()).at(-1);
  return {
    goalId,
    story,
    queue,
    gate,
    take: async (number = 1, signal = new AbortController().signal) =>
      (await queue(number)) ?? takeTurn(dependencies, inputOf(number), signal),
    turn: async () => eventsOf(await story(), 'turn.ended').at(-1).content,
    shows: (line) =>
      until(line, () => db.turn.count({ where: { goalId, activity: { has: line } } })),
    close: (ending = null) => closeRun(dependencies, { goalId, run: 0, ending }),
    async vote(verb, more = {}) {
      const { id, digest } = await gate();
      await castVote(admin, { id, digest, verb, comment: '', ...more });
    },
  };
}

describe('the gate', () => {
  test('nothing leaves before approval, then what was signed for, and files come back', async () => {
    const store = await serve(finish, { intercept: (_request, response) => response.send('far') });
    const server = await serve((turn) =>
      turn
        .start()
        .deliver(filePart('docs/new.txt', 'near'), { filename: 'far.txt', url: `${store.url}/f` })
        .deliver({ text: patch, mediaType: 'text/x-diff' }, { data: { summary: 'Moved it.' } })
        .status('COMPLETED', 'All done.'),
    );
    const goal = await goalFor(server, {
      title: 'ask',
      workspace: { git: repository.path },
      agent: { token, hosts: [store.host] },
    });
    expect(await goal.take()).toMatchObject({ kind: 'held' });
    expect(server.requests.map(({ path }) => path)).toEqual(['/.well-known/agent-card.json']);
    const [step] = (await goal.gate()).request.plan.steps;
    expect(step).toMatchObject({ capability: 'a2a.send', target: server.url });
    expect(step.preview).toContain('Move the launch');
    expect(step.preview).not.toContain('Friday');

    await goal.vote('approve');
    const { work } = await goal.take();
    const sent = server.requests.find(({ method }) => method === 'SendMessage');
    expect(sent.body.params.message).toEqual(step.input.message);
    expect(server.messages).toEqual([step.preview]);
    expect(sent.headers.authorization).toBe('Bearer far-token-123456');
    expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(await goal.turn()).toMatchObject({
      status: 'completed',
      answer: { summary: 'Moved it.' },
      program: 'Far Away 2.1.0',
      metered: false,
    });
    const story = await goal.story();
    const { files } = artifactIn(story, work.artifact);
    expect(files.map(({ path }) => path)).toEqual(['docs/new.txt', 'far.txt', 'notes.txt']);
    expect(effectsIn(story)).toMatchObject([{ output: { task: server.tasks[0] } }]);
    expect(standingEffects(story)).toEqual([]);
    const failed = { outcome: 'failed', reason: 'The checks fail.' };
    expect(await goal.close(failed)).toEqual(failed);
    expect(server.cancelled).toEqual([]);
  });

  test('a denial fails the turn with its reason, and sends nothing', async () => {
    const server = await serve(finish);
    const goal = await goalFor(server, { title: 'deny' });
    const problem = expect.stringMatching(/^Nothing was sent\..*Keep it/);
    expect(await goal.take()).toMatchObject({ status: 'failed', problem });
    expect(server.messages).toEqual([]);
  });

  test('no task is started for a turn that the budget has no room for', async () => {
    const server = await serve(finish);
    const goal = await goalFor(server, { budget: { turns: 1 } });
    await goal.take(1);
    expect(await goal.take(2)).toMatchObject({ kind: 'exhausted' });
    expect(server.tasks).toHaveLength(1);
  });

  test('no Goal can adopt with the step', async () => {
    const goal = goalFor(await serve(finish), { adopt: [{ capability: 'a2a.send' }] });
    await expect(goal).rejects.toThrow('There is no capability "a2a.send"');
  });
});

describe('the task', () => {
  test('a question is answered in the same task, polled over HTTP+JSON', async () => {
    async function script(turn) {
      if (turn.text !== 'Monday') return turn.start().status('INPUT_REQUIRED', 'Which day?');
      turn.start();
      await until('a look at the stale question', () => server.requests.length >= before + 5);
      turn.status('COMPLETED', 'Monday it is.');
    }
    const server = await serve(script, { streaming: false, binding: 'HTTP+JSON' });
    const goal = await goalFor(server);
    await goal.take(1);
    expect((await goal.turn()).answer).toEqual({ kind: 'question', question: 'Which day?' });
    await openGate(db, { goalId: goal.goalId, matter: { kind: 'question', turn: 1 } });
    await goal.vote('answer', { comment: 'Monday' });
    const before = server.requests.length;
    await goal.take(2);
    expect((await goal.turn()).answer).toMatchObject({ summary: 'Monday it is.' });
    expect(server.tasks).toHaveLength(1);
  });

  test('a reply with no task is an answer, and a bad file is asked for once more', async () => {
    const server = await serve((turn) => turn.reply([filePart('../out.txt', 'x')]));
    const goal = await goalFor(server);
    expect(await goal.take()).toEqual({ kind: 'held' });
    const problem = expect.stringContaining('"../out.txt" is not a plain path');
    expect(await goal.take()).toMatchObject({ status: 'failed', problem });
    expect(server.messages).toEqual([expect.any(String), problem]);
  });

  test.each([
    ['REJECTED', { status: 'cannot_proceed', problem: 'No.' }],
    ['FAILED', { status: 'failed', problem: 'The remote task failed. It said: No.' }],
  ])('%s ends the turn, and is not sent again', async (state, report) => {
    const server = await serve((turn) => turn.start().status(state, 'No.'));
    expect(await (await goalFor(server)).take()).toMatchObject(report);
    expect(server.tasks).toHaveLength(1);
  });

  test('a file at a host that is not listed is not fetched', async () => {
    const other = await serve(finish);
    const file = { filename: 'a.txt', url: other.url };
    const server = await serve((turn) => turn.start().deliver(file).status('COMPLETED'));
    const problem = expect.stringContaining(`list ${other.host} under \`hosts\``);
    expect(await (await goalFor(server)).take()).toMatchObject({ status: 'failed', problem });
    expect(other.requests).toEqual([]);
  });

  test('it outlives its worker, streams its status, and is cancelled with the Goal', async () => {
    const server = await serve(async (turn) => {
      turn.start();
      await until('a stream', () => server.requests.some((r) => r.method === 'SubscribeToTask'));
      await turn.status('WORKING', 'Thinking').stopped;
    });
    const goal = await goalFor(server);
    const worker = new AbortController();
    const lost = expect(goal.take(1, worker.signal)).rejects.toThrow('was interrupted');
    await goal.shows('Thinking');
    worker.abort();
    await lost;
    expect(server.cancelled).toEqual([]);
    await cancelGoal(admin, goal.goalId);
    expect(await goal.close()).toMatchObject({ outcome: 'cancelled' });
    expect(server.cancelled).toEqual([server.tasks[0]]);
  });

  test('a pause leaves it running, and the next turn follows it', async () => {
    const turns = [];
    const server = await serve((turn) => {
      turns.push(turn);
      return hang(turn);
    });
    const goal = await goalFor(server);
    const taking = goal.take(1);
    await goal.shows('Thinking');
    const target = { scope: 'project:default', project: 'default', reason: '' };
    await pause(admin, target);
    expect(await taking).toMatchObject({ status: 'paused' });
    await withdrawSends(dependencies, goal.goalId, { resumes: true });
    turns[0].status('COMPLETED', 'Done.');
    await resume(admin, target);
    expect(await goal.take(2)).toMatchObject({ status: 'completed' });
    expect(server.tasks).toHaveLength(1);
  });

  test('an agent of A2A 0.3 is understood', async () => {
    const script = (turn) =>
      turn.start().deliver(filePart('a.txt', 'a')).status('COMPLETED', 'Old.');
    const server = await serve(script, { legacy: true });
    const goal = await goalFor(server);
    expect((await goal.take()).work).not.toBeNull();
    expect((await goal.turn()).answer).toMatchObject({ summary: 'Old.' });
    expect(server.requests.map(({ method }) => method)).toContain('message/send');
  });

  test('a timeout cancels it', async () => {
    const server = await serve(hang);
    const goal = await goalFor(server, { agent: { timeout: '1s' } });
    const problem = expect.stringContaining('timeout of 1s');
    expect(await goal.take()).toMatchObject({ status: 'failed', problem });
    expect(server.cancelled).toEqual([server.tasks[0]]);
  });
});

describe('when the answer to a send is lost', () => {
  const losing = (canList) => (request, response, next) => {
    const { method, id } = request.body ?? {};
    if (method === 'SendMessage') response.json = () => response.destroy();
    if (method !== 'ListTasks' || canList) return next();
    response.json({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No such method' } });
  };

  test('the task is found by its context', async () => {
    const server = await serve(finish, { intercept: losing(true) });
    expect(await (await goalFor(server)).take()).toMatchObject({ status: 'completed' });
    expect(server.tasks).toHaveLength(1);
  });

  test('people are asked if the server cannot list tasks', async () => {
    const server = await serve(finish, { intercept: losing(false) });
    const goal = await goalFor(server);
    expect(await goal.take()).toMatchObject({ kind: 'held' });
    expect((await goal.gate()).request.kind).toBe('unknown');
    await goal.vote('reject');
    const problem = expect.stringContaining('unknown outcome');
    expect(await goal.take()).toMatchObject({ status: 'failed', problem });
    expect(server.tasks).toHaveLength(1);
  });
});

describe('the card', () => {
  const check = ({ url }, more = {}) =>
    preflightRemote(bench, Agent.parse({ kind: 'agent', name: 'a', adapter: 'a2a', url, ...more }));
  const at = (url, protocolBinding) => ({ supportedInterfaces: [{ url, protocolBinding }] });

  test.each([
    [{ card: { version: undefined } }, '`version` is missing'],
    [{ card: at('http://127.0.0.1/', 'GRPC') }, 'neither JSONRPC nor HTTP+JSON'],
    [{ card: { capabilities: { extensions: [{ uri: 'x:y', required: true }] } } }, 'extension x:y'],
    [{ intercept: (_request, response) => response.send('<html>') }, 'It is not JSON'],
    [{ intercept: (_request, response) => response.sendStatus(401) }, "Check the agent's `token`"],
  ])('is refused: %j, %s', async (options, message) => {
    await expect(check(await serve(finish, options))).rejects.toThrow(message);
  });

  test('leads to another host only if that is listed, and the token stays behind', async () => {
    const other = await serve(finish);
    const pointing = await serve(finish, { card: at(other.url, 'JSONRPC') });
    const moved = await serve(finish, {
      intercept: (request, response) => response.redirect(other.url + request.path),
    });
    for (const server of [pointing, moved])
      await expect(check(server)).rejects.toThrow('not listed');
    expect(other.requests).toEqual([]);
    await check(moved, { token, hosts: [other.host] });
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});

test('no file or patch reaches outside the checkout, into .git or through a link', async () => {
  const root = bench.newPath();
  await mkdir(root);
  await bench.sh(
    root,
    'mkdir -p out in/.git; cd in; ln -s ../out link; ln -s ../out/x x; echo a > a',
  );
  const lay = (path, text, isPatch) =>
    layFiles(join(root, 'in'), [{ path, isPatch, bytes: Buffer.from(text) }], bench.env);
  const adding = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
  for (const path of ['../out/y', '.git/config', 'b/.GIT/config', 'link/y', 'x', 'a/b']) {
    await expect(lay(path, 'x', false), path).rejects.toThrow('The file');
    await expect(lay('p.diff', adding(path), true), path).rejects.toThrow('does not apply');
  }
  await expect(lay(join(root, 'out/y'), 'x', false)).rejects.toThrow('not a plain path');
  expect(await readdir(join(root, 'out'))).toEqual([]);
  expect(await readdir(join(root, 'in/.git'))).toEqual([]);
  await lay('p.diff', adding('b/c'), true);
  expect(await readFile(join(root, 'in/b/c'), 'utf8')).toBe('x\n');
});

test.each([
  [{ adapter: 'a2a' }, "Add the remote agent's address"],
  [{ adapter: 'a2a', url: 'https://a.example', model: 'm' }, 'takes no `model`'],
  [{ adapter: 'a2a', url: 'https://a.example', token: 'plain' }, 'A secret is a reference'],
  [{ adapter: 'command', command: ['x'], url: 'https://a.example' }, 'Only `adapter: a2a`'],
])('the definition %j is refused', (fields, message) => {
  const { error } = Agent.safeParse({ kind: 'agent', name: 'a', ...fields });
  expect(error.issues[0].message).toContain(message);
});
