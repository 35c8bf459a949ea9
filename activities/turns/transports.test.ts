import { generateKeyPairSync } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { scriptedPrice, startScriptedModel } from '@countersign/test/harness/scripted-model';
import { until } from '@countersign/test/harness/until';
import { openWorkbench } from '@countersign/test/harness/workbench';
import { Submission } from '@countersign/workflows/protocol/goal';
import { entriesOf } from '@countersign/workflows/rules/kernel-state';
import { eventsOf } from '@countersign/workflows/rules/story';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { freeze } from '../goals/freeze';
import { cancelGoal } from '../goals/stop-goal';
import { submitGoal } from '../goals/submit-goal';
import { readKernelRecords } from '../kernel/seal-records';
import { readStory } from '../ledger/chain';
import { createDependencies } from '../service/dependencies';
import { newId } from '../service/ids';
import { createLog } from '../service/log';
import { queueTurn, takeTurn } from './take-turn';

// Each test gives both transports the same steps: a function from the results so far to the next
// call. It is sent to the command agent as source, so it can name nothing outside itself.

const here = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const bench = await openWorkbench();
afterAll(bench.close);
const { db } = bench;
await mkdir(bench.home.root, { recursive: true });
const { privateKey } = generateKeyPairSync('ed25519');
await writeFile(bench.home.signingKey, privateKey.export({ type: 'pkcs8', format: 'pem' }));
const env = { ...bench.env, COUNTERSIGN_BWRAP: process.env.COUNTERSIGN_BWRAP };
const log = createLog('test', bench.secrets, 'error');
const dependencies = await createDependencies({
  ...bench,
  env,
  log,
  examplesFolder: here('examples'),
});
const admin = await callerWith(db, 'admin');
await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
await define(db, { kind: 'settings', selfApproval: true });
const repository = await bench.repository({ 'notes.txt': 'The launch is on Friday.\n' });

const transports = {
  async mcp(name, steps, env = {}) {
    const command = ['node', here('test/harness/mcp-agent.mjs')];
    const fields = { command, mounts: [here('node_modules')], env: { STEPS: `${steps}`, ...env } };
    await define(db, { kind: 'agent', name, adapter: 'command', ...fields });
  },
  async 'in process'(name, steps) {
    const model = await startScriptedModel(({ messages }) => {
      const results = messages.filter(({ role }) => role === 'tool');
      const step = steps(results.map(({ content }) => JSON.parse(content)));
      return step
        ? { toolCalls: [{ name: step[0], arguments: step[1] }], delayMs: 20 }
        : { text: 'Only printed.' };
    });
    onTestFinished(model.stop);
    const url = model.urlFor('openai');
    await define(
      db,
      { kind: 'provider', name, api: 'openai', url, models: { small: scriptedPrice } },
      { kind: 'agent', name, adapter: 'model', provider: name, model: 'small' },
    );
    return model;
  },
};

describe.each(Object.keys(transports))('%s', (transport) => {
  async function turnOf(steps, { budget = {}, env = {}, meanwhile = (_goalId) => {} } = {}) {
    const agent = newId('agent').replace('_', '-').toLowerCase();
    const model = await transports[transport](agent, steps, env);
    const workspace = { git: repository.path };
    const goal = {
      kind: 'goal',
      title: 'Read',
      agent,
      workspace,
      budget,
      capabilities: ['files.*'],
    };
    const goalId = await submitGoal(admin, Submission.parse(goal));
    await freeze(dependencies, goalId);
    const input = { goalId, number: 1, agent, duty: { kind: 'write' }, artifact: null };
    await queueTurn(db, input);
    const taking = takeTurn(dependencies, input, new AbortController().signal);
    await Promise.all([taking, meanwhile(goalId)]);
    const story = await readStory(db, goalId);
    const all = (type) => eventsOf(story, type).map(({ content }) => content);
    expect(all('fault.recorded')).toEqual([]);
    const [record] = await readKernelRecords(db, goalId);
    const entries = await record.entries();
    return { turn: all('turn.ended')[0], evidence: all('evidence.recorded'), entries, model };
  }

  test('completed, after DISCOVERY_REQUIRED and a repeated key, with citations checked', async () => {
    const { turn, evidence, entries, model } = await turnOf((results) => {
      const read = { capability: 'files.read', input: { path: 'notes.txt' } };
      const summary = results
        .flatMap((result) => result.diagnostics ?? [])
        .map(({ code }) => code)
        .join();
      const citations = [
        results[3]?.cite,
        'notes.txt "on Friday"',
        'notes.txt "on Monday"',
        'the wiki',
      ];
      return [
        ['read', read],
        ['describe', { id: 'files.read' }],
        ['read', '{"capability":"files.read","input":{"path":"notes.txt","path":"other.txt"}}'],
        ['read', read],
        ['answer', { summary, citations }],
      ][results.length];
    });

    expect(turn).toMatchObject({
      status: 'completed',
      artifact: null,
      answer: { summary: 'DISCOVERY_REQUIRED,DUPLICATE_KEY' },
    });
    const [{ cite }] = entriesOf(entries, 'read');
    expect(evidence).toMatchObject([
      { level: 'observed', method: `it matches ${cite}, a call of files.read in turn 1` },
      { level: 'observed', method: expect.stringContaining('holds the quote') },
      { level: 'declared', method: expect.stringContaining('lacks the quote') },
      { level: 'declared', method: expect.stringContaining('no recorded read matches') },
    ]);
    if (model) expect(model.calls).toHaveLength(5);
    expect(entriesOf(entries, 'toolList')).toHaveLength(model ? 5 : 0);
  });

  test('needs_input, though the program would run on', async () => {
    const steps = (results) => [['answer', { question: 'Which launch?' }]][results.length];
    const { turn } = await turnOf(steps, { env: { LINGER: '1' } });
    expect(turn).toMatchObject({ status: 'needs_input', answer: { question: 'Which launch?' } });
  });

  test('cannot_proceed, and a second answer does not count', async () => {
    const { turn } = await turnOf(
      (results) =>
        [
          ['answer', { cannotProceed: 'No access' }],
          ['answer', { summary: 'Done' }],
        ][results.length],
    );
    expect(turn).toMatchObject({ status: 'cannot_proceed', answer: { reason: 'No access' } });
  });

  test('exhausted, when the budget has no call left', async () => {
    const steps = (results) => {
      const read = ['read', { capability: 'files.read', input: { path: 'notes.txt' } }];
      return [['describe', { id: 'files.read' }], read, read][results.length];
    };
    const { turn, entries } = await turnOf(steps, { budget: { calls: 1 } });
    expect(turn).toMatchObject({
      status: 'exhausted',
      shortfall: { dimension: 'calls' },
      answer: null,
    });
    expect(entriesOf(entries, 'read')).toHaveLength(1);
  });

  test('cancelled, in the middle of its calls', async () => {
    async function meanwhile(goalId) {
      const where = { goalId, activity: { has: 'Looked up files.read' } };
      await until('a call', () => db.turn.count({ where }));
      await cancelGoal(admin, goalId);
    }
    const steps = (results) =>
      results.at(-1)?.diagnostics
        ? ['answer', { summary: 'Too late' }]
        : ['describe', { id: 'files.read' }];
    const { turn, entries } = await turnOf(steps, { meanwhile });
    expect(turn).toMatchObject({ status: 'cancelled', answer: null });
    expect(entriesOf(entries, 'answered')).toEqual([]);
  });
});
