import type { Duplex } from 'node:stream';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { Provider } from '@countersign/workflows/protocol/definitions';
import type { Kernel } from '../kernel/kernel';

/** The only way out of a sandbox: the model proxy, the kernel over MCP, and the door to listed hosts. */
export interface Gateway {
  open(request: SessionRequest): Promise<Session>;
}

/** One attempt at one turn. It may spend only while it holds that turn's lease. */
export interface Lease {
  goalId: string;
  turn: number;
  attempt: number;
}

export interface ModelAccess {
  lease: Lease;
  agent: string;
  provider: Provider;
  model: string | null;
  /**
   * The agent program makes side calls, as for a title, under model names of its own choosing. One
   * that names a model with no known price at this provider is then sent to `model` instead.
   */
  sideCalls?: boolean;
}

export interface SessionRequest {
  /** HOST or HOST:PORT. */
  hosts: string[];
  /** Left out for setup, and for an agent with no provider. */
  models?: ModelAccess;
  /** A line for people: a model call and its cost, a host that was refused. */
  onActivity(line: string): void;
  /**
   * The budget could not pay for a call, or for the rest of its reply, and those under way have
   * settled. Called at most once, and before the agent learns of it.
   */
  onExhausted?(shortfall: Shortfall): void;
}

export interface Session {
  /** The bearer key, which dies with the session. */
  token: string;
  /** Serves one connection from the sandbox. */
  accept(socket: Duplex): void;
  /** What stands in for the provider's `url`, given where the sandbox sees the gateway. */
  modelUrl(gatewayUrl: string): string;
  /** Reaches this session from the worker itself, whatever host the address names. */
  fetch: typeof fetch;
  /**
   * Serves the kernel over MCP, and says at what address. The kernel hears of each model call's
   * tool list from then on, and once it has its answer no model is called.
   */
  serveKernel(kernel: Kernel, gatewayUrl: string): string;
  /** The variables that send a program's traffic through the door; none if no host is listed. */
  doorEnv(gatewayUrl: string): Record<string, string>;
  /** Ends every connection. Resolves once every reservation of the session is settled. */
  close(): Promise<void>;
}
