import { resolve, sep } from 'node:path';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Dependencies } from '../service/dependencies';

type Needs = Pick<Dependencies, 'sandboxes' | 'examplesFolder'>;

/** Whether the agent runs in a sandbox. Throws if it must, and none works here. */
export async function confinesAgent(needs: Needs, agent: Agent): Promise<boolean> {
  if (agent.sandbox === 'none') return false;
  const sandbox = await needs.sandboxes.available();
  if (sandbox.kind !== 'none') return true;
  if (isShipped(agent, needs.examplesFolder)) return false;
  throw new CountersignError('refused', `The agent "${agent.name}" cannot run. ${sandbox.problem}`);
}

/** Setup and checks run what agents wrote, so they go without a sandbox only where all agents may. */
export async function confinesChecks(needs: Needs, goal: Goal): Promise<boolean> {
  if ((await needs.sandboxes.available()).kind !== 'none') return true;
  for (const { agent } of goal.roster) await confinesAgent(needs, agent);
  return false;
}

function isShipped({ command = [], env }: Agent, examplesFolder: string): boolean {
  const [program, script = '', ...rest] = command;
  const plain = rest.length === 0 && Object.keys(env).length === 0;
  return plain && program === process.execPath && resolve(script).startsWith(examplesFolder + sep);
}

/** What admins let this Goal's agents read, its setup and checks may read too. */
export function mountsOf(goal: Pick<Goal, 'roster'>): string[] {
  return [...new Set(goal.roster.flatMap(({ agent }) => agent.mounts))];
}
