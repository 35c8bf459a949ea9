import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '@countersign/activities/service/home';
import { exampleKeys } from '@countersign/workflows/protocol/guide';
import type { Api } from '../api/client';
import { distFile } from '../service/dist';
import { exampleAgents, exampleArena, exampleGoal } from './example-goal';
import { generateRepository } from './generate-repository';

const pollMs = 250;
const longestWaitMs = 120_000;

export interface Example {
  goalId: string;
  /** `null` if the Goal has closed, or is slow. */
  gateUrl: string | null;
  arena: { goalId: string; url: string };
}

/** Submits the examples once. The arena goes second, so that it does not slow the first gate. */
export async function submitExample(api: Api, home: Home): Promise<Example> {
  const repository = join(home.root, 'example');
  await generateRepository(repository);
  const definitions = exampleAgents(distFile('examples/rename'));
  await api.definition.apply.mutate({ definitions, dryRun: false });
  const first = await api.goal.submit.mutate({
    goal: exampleGoal(repository),
    key: exampleKeys.goal,
  });
  const gateUrl = await waitForGate(api, first.id);
  const goal = exampleArena(repository);
  const { id, url } = await api.goal.submit.mutate({ goal, key: exampleKeys.arena });
  return { goalId: first.id, gateUrl, arena: { goalId: id, url } };
}

async function waitForGate(api: Api, id: string): Promise<string | null> {
  const giveUpAtMs = Date.now() + longestWaitMs;
  while (Date.now() < giveUpAtMs) {
    const { gates, status } = await api.goal.show.query({ id });
    if (gates[0]) return gates[0].url;
    if (status === 'closed') break;
    await sleep(pollMs);
  }
  return null;
}
