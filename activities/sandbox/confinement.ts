import type { Sandbox, SandboxProcess } from './sandbox';
import type { View } from './view';

/** One kind of sandbox, opened for one request. */
export interface Confinement extends Omit<Sandbox, 'start' | 'close'> {
  start(run: Run): SandboxProcess;
  /** Closes the way to the gateway. */
  release(): Promise<void>;
}

export interface Run {
  command: string[];
  /** The whole environment. */
  env: Record<string, string>;
  view: View;
  signal: AbortSignal;
}
