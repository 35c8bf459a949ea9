import { homedir } from 'node:os';
import type { Agent, Provider } from '@countersign/workflows/protocol/definitions';
import { messageOf } from '@countersign/workflows/protocol/errors';
import type { Sandboxes } from '../sandbox/sandbox';
import { runAcpAgent } from './acp-adapter';
import type { Adapter } from './adapter';
import { runCommandAgent } from './command-adapter';
import { runModelAgent } from './model/model-adapter';
import { preflightAgent } from './preflight';

export interface Agents {
  run: Adapter;
  /** Throws a CountersignError that says how to mend an agent that could not start. */
  preflight(agent: Agent, provider: Provider | null): Promise<void>;
}

export function createAgents(dependencies: {
  sandboxes: Sandboxes;
  env: NodeJS.ProcessEnv;
}): Agents {
  const { sandboxes, env } = dependencies;
  const ownerHome = env.HOME || homedir();
  const adapters: Record<Agent['adapter'], Adapter> = {
    command: runCommandAgent,
    model: runModelAgent,
    acp: (request) => runAcpAgent(request, ownerHome),
    a2a: () => Promise.reject(new Error('A remote agent is followed, and not started.')),
  };
  return {
    run: (request) =>
      adapters[request.agent.adapter](request).catch((error: unknown) => ({
        end: { kind: 'fault', message: `The agent could not be started. ${messageOf(error)}` },
        output: '',
        program: null,
      })),
    preflight: (agent, provider) => preflightAgent(agent, provider, { sandboxes, ownerHome }),
  };
}
