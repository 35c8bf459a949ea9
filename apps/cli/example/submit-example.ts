import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '@countersign/activities/service/home';
import type { Api } from '../api/client';
import { distFile } from '../service/dist';
import { exampleAgents, exampleGoal } from './example-goal';
import { generateRepository } from './generate-repository';

const pollMs = 250;
const longestWaitMs = 120_000;

/** Submits the example once, and waits for its gate. No `gateUrl`: it has closed, or is slow. */
export async function submitExample(
  api: Api,
  home: Home,
): Promise<{ goalId: string; gateUrl: string | null }> {
  const repository = join(home.root, 'example');
  await generateRepository(repository);
  const definitions = exampleAgents(distFile('examples/rename'));
  await api.definition.apply.mutate({ definitions, dryRun: false });
  const { id } = await api.goal.submit.mutate({ goal: exampleGoal(repository), key: 'example' });

  const giveUpAtMs = Date.now() + longestWaitMs;
  while (Date.now() < giveUpAtMs) {
    const { gates, status } = await api.goal.show.query({ id });
    if (gates[0]) return { goalId: id, gateUrl: gates[0].url };
    if (status === 'closed') break;
    await sleep(pollMs);
  }
  return { goalId: id, gateUrl: null };
}
