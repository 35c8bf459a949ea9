import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Agent, ModelApi, Phase } from '@countersign/workflows/protocol/definitions';
import type { Answer } from '@countersign/workflows/protocol/turn';
import type { Kernel } from '../kernel/kernel';
import type { Sandbox } from '../sandbox/sandbox';
import type { PromptListener } from './acp-conversation';

/** Runs one attempt at a turn. It resolves, once the agent's processes are dead, however it went. */
export type Adapter = (request: AgentRequest) => Promise<AgentResult>;

export interface AgentRequest {
  agent: Agent;
  phase: Phase;
  capsule: Capsule;
  sandbox: Sandbox;
  /** The scratch home's path on the host, for writing the agent's settings. */
  home: string;
  /** The agent's own `env:`, with its secrets resolved, and the door's variables. */
  env: Record<string, string>;
  /** The gateway's bearer key. */
  token: string;
  /**
   * `url` stands in for the provider's, and an adapter that runs in the worker reaches it through
   * `fetch`. `null` for an agent with no provider.
   */
  models: { api: ModelApi; url: string; fetch: typeof fetch } | null;
  /** The kernel in process, and where the sandbox sees it over MCP. */
  kernel: Kernel;
  mcpUrl: string;
  /** Names a secret that the adapter hands over itself, such as its owner's login. */
  onSecret(value: string): void;
  /** A short line for people on what the agent is doing. Never its reasoning. */
  onActivity(line: string): void;
  signal: AbortSignal;
  /** Follows an ACP agent's prompt, and may ask it to stop. */
  listener?: PromptListener;
}

export interface AgentResult {
  end:
    | { kind: 'answered'; answer: Answer }
    /** It crashed, flooded its output, or broke the protocol. */
    | { kind: 'fault'; message: string }
    /**
     * It ended well, and its answer is not what its phase takes. `message` is for the agent.
     * `askedAgain`: it has had its second chance, in the same conversation.
     */
    | { kind: 'malformed'; message: string; askedAgain?: true }
    | { kind: 'aborted' };
  /** The start and end of what it printed or said. Not yet scrubbed. */
  output: string;
  /** The name and version that the program reported. */
  program: string | null;
}
