import { bundleExampleAgents } from '@countersign/test/harness/example-agents';
import { openWorkbench } from '@countersign/test/harness/workbench';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { exampleArena } from './example-goal';
import { generateRepository } from './generate-repository';

test('one trial truly fails, and each that passes has an objection from each rival', async () => {
  const [bench, agents] = await Promise.all([openWorkbench(), bundleExampleAgents()]);
  onTestFinished(() => Promise.all([bench.close(), agents.remove()]));
  const git = bench.newPath();
  await generateRepository(git);
  const goal = exampleArena(git);
  const revision = await bench.freeze({ git });

  const proposals = [];
  for (const id of goal.arena.agents) {
    const { folder, sh } = await bench.checkOut(revision);
    const proposal = await agents.run(id, folder, goal, { phase: 'propose', trial: true });
    const checks = [];
    for (const { name, run, expect: pattern } of goal.done.checks) {
      const { failed, stdout } = await execa(run, { cwd: folder, shell: true, reject: false });
      checks.push({ name, verdict: failed || !stdout.match(pattern) ? 'failed' : 'passed' });
    }
    proposals.push({ ...proposal, id, trial: { diff: await sh('git diff'), checks } });
  }
  expect(proposals.map(({ trial }) => trial.checks.map(({ verdict }) => verdict))).toEqual([
    ['failed', 'passed'],
    ['passed', 'passed'],
    ['passed', 'passed'],
  ]);

  for (const agent of goal.arena.agents) {
    const rivals = proposals.filter(({ id }) => id !== agent);
    const { challenges } = await agents.run(agent, git, goal, {
      phase: 'challenge',
      proposals: rivals,
    });
    const challenged = new Set(challenges.map(({ proposal }) => proposal));
    expect([...challenged]).toEqual(rivals.map(({ id }) => id));
  }
});
