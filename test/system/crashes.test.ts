import { rm } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { runCrashes } from '../crash/run-crashes';
import { slow } from '../harness/slow';

const longestMs = 600_000;

it(
  'repeats no effect, loses no vote and passes no budget while every process is killed',
  async () => {
    const result = await runCrashes({ seed: 1, goals: 5, kills: 5 });

    expect(result.problems).toEqual([]);
    expect(Object.keys(result.kills)).toHaveLength(5);
    expect(result.unknownGates).toBeGreaterThan(0);
  },
  longestMs,
);

it.runIf(slow)(
  'sees an effect happen twice once the record of intent is taken out',
  async () => {
    const { problems, logs } = await runCrashes({
      seed: 1,
      goals: 1,
      kills: 0,
      withoutIntent: true,
    });

    expect(problems.join('\n')).toContain('its effect happened 2 times');
    await rm(logs, { recursive: true });
  },
  longestMs,
);
