import { afterAll, beforeAll, expect, it } from 'vitest';
import { arenaScript, everyPhase, say } from '../harness/arena-agents';
import { brokenRepository, check, fix, type Goals, goalsOn } from '../harness/goals';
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

const agent = (script) => goals.agent(arenaScript(script), everyPhase);

async function arenaOf(agents, { arena = {}, ...goal } = {}) {
  const repository = await brokenRepository();
  const id = await goals.submit({
    arena: { agents, trial: true, ...arena },
    workspace: { git: repository.path },
    done: { checks: [check] },
    ...goal,
  });
  return { id, repository };
}

it('tells the next round what was said, and adopts the selected trial with no further turn', async () => {
  const heeds = `case $input in *"Be exact"*) ${fix};; *) echo 43 > src/answer.txt;; esac`;
  const listener = await agent({ propose: `${heeds}; ${say({ approach: 'Listen.' })}` });
  const { id, repository } = await arenaOf([listener, await agent({})]);

  await goals.vote(id, 'revise', 'Be exact');
  await goals.until(id, 'to ask again', (goal) => goal.arena.round === 2 && goal.gates[0]);
  const gate = await goals.gate(id);
  expect(gate.arena.proposals.map((proposal) => proposal.id)).toEqual(['C', 'D']);
  const { id: choice, trial } = gate.arena.proposals.find(({ agent }) => agent === listener);
  expect(trial.passed).toBe(true);
  const turns = (await goals.show(id)).turns.length;
  const vote = { id: gate.id, digest: gate.digest, verb: 'approve', comment: 'It passes', choice };
  await goals.api().gate.vote.mutate(vote);
  await goals.until(id, 'to ask for adoption', (goal) => goal.gates[0]?.kind === 'adopt');
  await goals.vote(id, 'approve');

  const receipt = await goals.receipt(id);
  expect(receipt.outcome).toBe('adopted');
  expect(receipt.turns).toHaveLength(turns);
  expect(await repository.git('show', `countersign/${id}:src/answer.txt`)).toBe('42');
  const lines = (await goals.show(id)).timeline.map(({ text }) => text);
  expect(lines).toContain(`Check "answer" passed after the trial of ${choice}`);
});

it('keeps the work through a pause that outlasts the deadline, and nobody is absent', async () => {
  const hang = sleeper();
  const resumes = `[ -f begun ] || { touch begun; ${hang.command}; }; rm begun; ${fix}`;
  const script = { propose: `${resumes}; ${say({ approach: 'Go on.' })}` };
  const { id } = await arenaOf([await agent(script), await agent(script)], {
    arena: { wait: '15s' },
  });
  await until('both to work', () => hang.count() === 2);

  await goals.api().pause.start.mutate({ scope: 'organization', reason: 'A test' });
  const { deadlineAt } = (await goals.show(id)).arena.barriers[0];
  await until('the deadline to pass', () => Date.now() > Date.parse(deadlineAt) + 1000);
  expect(hang.count()).toBe(0);
  await goals.api().pause.resume.mutate({ scope: 'organization' });

  const passed = { trial: { passed: true } };
  expect((await goals.gate(id)).arena).toMatchObject({ absent: [], proposals: [passed, passed] });
});

it("asks at a budget gate when the Goal's budget runs out behind a barrier", async () => {
  const script = { propose: `${fix}; ${say({ approach: 'Mend it.' })}` };
  const { id } = await arenaOf([await agent(script), await agent(script)], {
    budget: { turns: 1 },
  });

  const seen = [];
  while (!seen.some(({ kind }) => kind === 'select')) {
    const isNew = ({ gates: [open] }) => open && !seen.some((gate) => gate.id === open.id);
    await goals.until(id, 'to ask', isNew);
    seen.push(await goals.gate(id));
    if (seen.at(-1).kind === 'budget') await goals.vote(id, 'approve');
  }

  expect(seen[0].kind).toBe('budget');
  expect(seen.at(-1).arena).toMatchObject({ absent: [], proposals: [{}, {}] });
  expect((await goals.show(id)).spent.turns).toBe(6);
});

it('ends every turn behind a barrier when the Goal is cancelled', async () => {
  const hang = sleeper();
  const script = { propose: hang.command };
  const { id } = await arenaOf([await agent(script), await agent(script)]);
  await until('both to work', () => hang.count() === 2);

  await goals.api().goal.cancel.mutate({ id });

  expect(await goals.receipt(id)).toMatchObject({ outcome: 'cancelled', proposals: [] });
  expect(hang.count()).toBe(0);
});
