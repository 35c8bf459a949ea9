import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Goals, goalsOn } from '../harness/goals';
import { recordHistories } from '../harness/histories';
import { scriptedServer } from '../harness/packs';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

const here = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

let service: TestService;
let goals: Goals;
let server: Awaited<ReturnType<typeof scriptedServer>>;
beforeAll(async () => {
  service = await startService();
  goals = goalsOn(service);
  const tools = [{ name: 'note' }, { name: 'pay', does: 'hang' }, { name: 'state', does: 'env' }];
  server = await scriptedServer(join(service.home, 'server'), tools);
  const rules = [
    {
      name: 'notes',
      gates: ['action'],
      when: 'plan.capabilities == ["desk.note"]',
      effect: 'allow',
    },
    { name: 'reports', gates: ['adopt'], effect: 'allow', unverified: true },
  ];
  const pack = { kind: 'pack', mcp: server.mcp, readOnly: ['state'] };
  const definitions = [
    { ...pack, name: 'desk', timeout: '5m' },
    // Its revision holds its process id, and so is never the same twice.
    { ...pack, name: 'restless', revision: 'state' },
    { kind: 'policy', name: 'house', rules },
  ];
  await goals.api().definition.apply.mutate({ definitions });
});
afterAll(async () => {
  try {
    const connection = await Connection.connect({ address: service.temporalAddress });
    await recordHistories(new Client({ connection }), '-commits').finally(() => connection.close());
  } finally {
    await service?.stop();
  }
});

const callsOf = async (tool) => (await server.calls()).filter(({ name }) => name === tool).length;

/** A Goal whose agent commits one call, and answers with the status that it was told. */
async function goalThatCommits(capability) {
  const STEPS = `(results) => {
    if (results.length === 0) {
      const [known] = JSON.parse(process.getBuiltinModule('fs').readFileSync(0)).capsule.commits;
      globalThis.known = known;
    }
    if (known) return results.length ? null : ['answer', { summary: 'Heard: ' + known.status }];
    return [
      ['describe', { ids: ['${capability}'] }],
      ['validate', { steps: [{ capability: '${capability}' }] }],
      ['commit', { plan: results[1]?.plan, token: results[1]?.token }],
      ['answer', { summary: 'Told: ' + results[2]?.status }],
    ][results.length];
  }`;
  const command = ['node', here('test/harness/mcp-agent.mjs')];
  const agent = await goals.agent('', { command, mounts: [here('node_modules')], env: { STEPS } });
  return goals.submit({ agent, capabilities: ['desk.*'] });
}

const summariesOf = async (id) => (await goals.show(id)).turns.map(({ summary }) => summary);

it('gives an agent the result of a plan that a rule allows, within its turn', async () => {
  const id = await goalThatCommits('desk.note');

  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'adopted',
    artifact: null,
    effects: [{ status: 'acknowledged' }],
  });
  expect([await summariesOf(id), await callsOf('note')]).toEqual([['Told: done'], 1]);
});

it('never sends a `never` effect again after kill -9 of the worker, and asks a person', async () => {
  const id = await goalThatCommits('desk.pay');
  const action = await goals.gate(id);
  expect([await summariesOf(id), await callsOf('pay')]).toEqual([['Told: awaiting_approval'], 0]);

  await goals.vote(id, 'approve');
  await until('the call to arrive', async () => (await callsOf('pay')) > 0);
  await service.kill('worker');

  const { id: gateId, digest, request, options } = await goals.gate(id);
  expect(request).toMatchObject({ kind: 'unknown', gate: action.id, index: 0 });
  expect(options.map((option) => option.id)).toEqual(['landed', 'retry']);
  await goals.api().gate.vote.mutate({ id: gateId, digest, verb: 'approve', choice: 'landed' });

  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'adopted',
    decisions: [{ kind: 'action' }, { kind: 'unknown', choice: 'landed' }],
    effects: [{ status: 'acknowledged', attestedBy: [expect.anything()] }],
  });
  expect([(await summariesOf(id))[1], await callsOf('pay')]).toEqual(['Heard: done', 1]);
});

it("adopts by a pack's tool, and plans again three times at most while its state moves", async () => {
  const agent = await goals.agent('echo hello > report.md');
  const adoptBy = (capability) => goals.submit({ agent, adopt: [{ capability }] });
  const before = await callsOf('note');
  const [steady, moving] = [await adoptBy('desk.note'), await adoptBy('restless.note')];

  expect((await goals.receipt(steady)).outcome).toBe('adopted');
  expect((await goals.receipt(moving)).outcome).toBe('failed');
  const { closedGates } = await goals.show(moving);
  expect(closedGates.map(({ request }) => request.replanned?.times ?? 0)).toEqual([0, 1, 2, 3]);
  expect(await callsOf('note')).toBe(before + 1);
});
