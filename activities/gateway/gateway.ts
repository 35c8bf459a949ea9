import type { Duplex } from 'node:stream';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { Provider } from '@countersign/workflows/protocol/definitions';

/** The only way out of a sandbox: the model proxy, and the door to listed hosts. */
export interface Gateway {
  open(request: SessionRequest): Promise<Session>;
}

/** One attempt at one turn. It may spend only while it holds that turn's lease. */
export interface Lease {
  goalId: string;
  turn: number;
  attempt: number;
}

export interface SessionRequest {
  /** HOST or HOST:PORT. */
  hosts: string[];
  /** Left out for setup, and for an agent with no provider. */
  models?: { lease: Lease; agent: string; provider: Provider; model: string | null };
  /** A line for people: a model call and its cost, a host that was refused. */
  onActivity(line: string): void;
  /** A call was refused because the budget cannot pay for it, and those under way have settled. */
  onExhausted?(shortfall: Shortfall): void;
}

export interface Session {
  /** The bearer key, which dies with the session. */
  token: string;
  /** Serves one connection from the sandbox. */
  accept(socket: Duplex): void;
  /** What stands in for the provider's `url`, given where the sandbox sees the gateway. */
  modelUrl(gatewayUrl: string): string;
  /** The variables that send a program's traffic through the door; none if no host is listed. */
  doorEnv(gatewayUrl: string): Record<string, string>;
  /** Ends every connection. Resolves once every reservation of the session is settled. */
  close(): Promise<void>;
}
