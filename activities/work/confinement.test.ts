import { expect, it } from 'vitest';
import { createSandboxes } from '../sandbox/create-sandboxes';
import { homeAt } from '../service/home';
import { confinesAgent, confinesChecks } from './confinement';

const machine = (env) => ({
  sandboxes: createSandboxes({ home: homeAt('/no/such/home'), env: { ...process.env, ...env } }),
  examplesFolder: '/dist/examples',
});
const agent = (script, more = {}) => ({
  name: 'a',
  command: [process.execPath, script],
  env: {},
  ...more,
});
const shipped = agent('/dist/examples/rename/a.mjs');
const excused = agent('/mine.js', { sandbox: 'none' });
const goalOf = (...agents) => ({ roster: agents.map((member) => ({ agent: member })) });

it('with a sandbox, confines the examples and every check, and spares only `sandbox: none`', async () => {
  const needs = machine({});

  expect(await confinesAgent(needs, shipped)).toBe(true);
  expect(await confinesAgent(needs, excused)).toBe(false);
  expect(await confinesChecks(needs, goalOf(excused))).toBe(true);
});

it.runIf(process.platform === 'linux')(
  'with none, runs only the examples and `sandbox: none`',
  async () => {
    const needs = machine({ COUNTERSIGN_BWRAP: '/no/such/bwrap' });
    const lookalikes = [
      agent('/mine.js', { example: true }),
      agent('/dist/examples/../../mine.js'),
      { ...shipped, env: { NODE_OPTIONS: '--require /mine.js' } },
    ];

    expect(await confinesChecks(needs, goalOf(shipped, excused))).toBe(false);
    for (const other of lookalikes) {
      await expect(confinesChecks(needs, goalOf(shipped, other))).rejects.toThrow(
        'set `sandbox: none`',
      );
    }
  },
);
