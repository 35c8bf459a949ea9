import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Needs } from './remote-fetch';

/** Throws unless the agent's secrets are at hand and its card is one that we can work with. */
export async function preflightRemote(needs: Needs, agent: Agent): Promise<void> {
  const { connect } = await import('./connect');
  await connect(needs, agent, new AbortController().signal);
}
