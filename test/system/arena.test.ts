import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { arenaScript, askModel, everyPhase, say } from '../harness/arena-agents';
import { brokenRepository, check, fix, type Goals, goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { sleeper } from '../harness/sleepers';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService();
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

const agent = (script, more = {}) => goals.agent(arenaScript(script), { ...everyPhase, ...more });

it('ends with a Receipt that says why, if nobody proposes', async () => {
  const crashes = await agent({ propose: 'echo out of memory >&2; exit 3' });
  const asks = await agent({ propose: say({ question: 'Which answer?' }) });

  const receipt = await goals.receipt(await goals.submit({ arena: { agents: [crashes, asks] } }));

  expect(receipt).toMatchObject({ outcome: 'failed', proposals: [] });
  expect(receipt.reason).toMatch(/^No agent made a Proposal\./);
  expect(receipt.reason).toContain('out of memory');
  expect(receipt.reason).toContain(`${asks}: It asked: Which answer?`);
});

it('opens the gate at the deadline when one hangs, one crashes and one answers', async () => {
  const hang = sleeper();
  const hangs = await agent({ propose: hang.tree });
  const crashes = await agent({ propose: 'exit 3' });
  const answers = await agent({ execute: fix });
  const repository = await brokenRepository();
  const id = await goals.submit({
    arena: { agents: [hangs, crashes, answers], trial: true, wait: '20s' },
    workspace: { git: repository.path },
    done: { checks: [check] },
  });
  await until('the agent to hang', () => hang.count() === 2);

  const gate = await goals.gate(id);

  expect(gate.arena).toMatchObject({
    barriers: [{ kind: 'propose', answered: [answers], closedBy: 'deadline' }],
    proposals: [{ id: 'A', agent: answers, trial: { passed: true } }],
  });
  const causes = Object.fromEntries(gate.arena.absent.map(({ agent, cause }) => [agent, cause]));
  expect(causes).toEqual({ [hangs]: 'late', [crashes]: 'failed' });
  expect(gate.warnings.join(' ')).toContain('deadline');
  expect(hang.count()).toBe(0);
});

it('loses no Proposal and pays for no finished turn again, after kill -9 at each barrier', async () => {
  const asked = () => model.calls.map((call) => call.messages[0]?.content);
  const times = (message) => asked().filter((each) => each === message).length;
  const model = await startScriptedModel(({ messages: [{ content }] }) => ({
    delayMs: content.startsWith('slow') && times(content) === 1 ? 600_000 : 0,
  }));
  onTestFinished(() => model.stop());
  const provider = { kind: 'provider', name: 'local', api: 'openai', url: model.urlFor('openai') };
  const definitions = [{ ...provider, models: { small: scriptedPrice } }];
  await goals.api().definition.apply.mutate({ definitions });
  const caller = (label) =>
    agent(
      { before: askModel(label), propose: say({ approach: `The ${label} way.` }) },
      { provider: 'local', model: 'small' },
    );
  const [quick, slow] = [await caller('quick'), await caller('slow')];
  const id = await goals.submit({ arena: { agents: [quick, slow] } });

  const phases = ['propose', 'challenge', 'bid'];
  for (const phase of phases) {
    await goals.until(id, `to wait for one ${phase}`, ({ arena }) => {
      const barrier = arena?.barriers.find(({ kind }) => kind === phase);
      return barrier?.answered.includes(quick) && times(`slow ${phase}`) === 1;
    });
    await service.kill('worker');
  }

  const { arena } = await goals.gate(id);
  expect(arena.proposals.map(({ approach }) => approach).sort()).toEqual([
    'The quick way.',
    'The slow way.',
  ]);
  expect(arena).toMatchObject({ absent: [], challenges: [{}, {}] });
  expect(phases.map((phase) => times(`quick ${phase}`))).toEqual([1, 1, 1]);
  expect(phases.map((phase) => times(`slow ${phase}`))).toEqual([2, 2, 2]);
  expect(model.served().calls).toBe(6);
}, 360_000);
