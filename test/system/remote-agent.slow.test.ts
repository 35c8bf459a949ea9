import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { brokenRepository, check, fix, type Goals, goalsOn } from '../harness/goals';
import { filePart, startRemoteAgent } from '../harness/remote-agent';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService();
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

const apply = (definition) => goals.api().definition.apply.mutate({ definitions: [definition] });
const deliver = (turn) => turn.deliver(filePart('src/answer.txt', '42\n'));

async function remote(name, script) {
  const server = await startRemoteAgent(script);
  onTestFinished(server.stop);
  await apply({ kind: 'agent', name, adapter: 'a2a', url: server.url });
  return server;
}

async function mend(goal) {
  const repository = await brokenRepository();
  const work = { workspace: { git: repository.path }, done: { checks: [check] } };
  return { id: await goals.submit({ ...work, ...goal }), repository };
}

const gateOf = async (id, kind) =>
  (await goals.until(id, kind, ({ gates }) => gates.some((gate) => gate.kind === kind))).gates;

it('sends once approved, and after kill -9 of the worker follows the one task', async () => {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const server = await remote('far', async (turn) => {
    turn.start().status('WORKING', 'Counting');
    await released;
    deliver(turn).status('COMPLETED', 'It is 42.');
  });
  const streams = () => server.requests.filter(({ method }) => method === 'SubscribeToTask').length;
  const { id, repository } = await mend({ agent: 'far' });

  const gate = await goals.gate(id);
  expect(server.messages).toEqual([]);
  await goals.vote(id, 'approve');
  await until('the stream', () => streams() === 1, 60_000);
  await service.kill('worker');
  await until('the stream of the next worker', () => streams() > 1, 90_000);
  release();
  await gateOf(id, 'adopt');
  await goals.vote(id, 'approve');

  const receipt = await goals.receipt(id);
  expect(server.tasks).toHaveLength(1);
  expect(server.messages).toEqual([gate.request.plan.steps[0].preview]);
  expect(await repository.git('show', `countersign/${id}:src/answer.txt`)).toBe('42');
  expect(receipt).toMatchObject({
    outcome: 'adopted',
    turns: [{ status: 'completed', attempts: 2, program: 'Far Away 2.1.0', metered: false }],
    effects: [{ step: { capability: 'a2a.send' } }, { step: { capability: 'git.branch' } }],
    spent: { unmetered: true },
  });
});

it('lets the fallback take over when a person refuses the send', async () => {
  const server = await remote('refused', (turn) => deliver(turn.start()).status('COMPLETED'));
  const { id } = await mend({ agent: 'refused', fallback: [await goals.agent(fix)] });
  await goals.vote(id, 'reject', 'Not outside');
  await gateOf(id, 'adopt');
  await goals.vote(id, 'approve');

  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'adopted',
    turns: [
      { status: 'failed', problem: expect.stringContaining('Not outside') },
      { status: 'completed' },
    ],
  });
  expect(server.messages).toEqual([]);
});

it('closes a waiting gate and cancels a running task when the barrier closes', async () => {
  const proposal = [{ data: { approach: 'Write 42.' } }];
  await remote('prompt', (turn) => turn.start().status('COMPLETED', proposal));
  const slow = await remote('slow', (turn) => turn.start().status('WORKING').stopped);
  const unsigned = await remote('unsigned', (turn) => turn.reply(proposal));
  const when = 'agent.name in ["prompt", "slow"]';
  const rules = [{ name: 'trusted', gates: ['action'], when, effect: 'allow' }];
  await apply({ kind: 'policy', name: 'sends', rules });
  const { id } = await mend({ arena: { agents: ['prompt', 'slow', 'unsigned'], wait: '8s' } });

  expect(await gateOf(id, 'select')).toHaveLength(1);
  expect(slow.tasks).not.toEqual([]);
  expect(slow.cancelled).toEqual(slow.tasks);
  expect(unsigned.messages).toEqual([]);
  await goals.vote(id, 'reject');
  const { outcome, turns, decisions } = await goals.receipt(id);
  expect(outcome).toBe('rejected');
  expect(turns).toContainEqual(
    expect.objectContaining({ agent: 'prompt', phase: 'propose', status: 'completed' }),
  );
  expect(decisions).toContainEqual(
    expect.objectContaining({ kind: 'action', status: 'cancelled' }),
  );
});
