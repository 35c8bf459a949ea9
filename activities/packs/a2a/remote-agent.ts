import type { Agent } from '@countersign/workflows/protocol/definitions';
import { frozenIn, type Story } from '@countersign/workflows/rules/story';

/** The agent as the Goal froze it. */
export function remoteAgentIn(story: Story, name: string): Agent {
  const { roster } = frozenIn(story).content;
  const agent = roster.find((entry) => entry.agent.name === name)?.agent;
  if (agent?.adapter !== 'a2a') throw new Error(`The Goal has no remote agent "${name}"`);
  return agent;
}
