import type { Duplex, Readable, Writable } from 'node:stream';
import type { SandboxKind } from '@countersign/workflows/protocol/turn';

/** Opens sandboxes on this machine. */
export interface Sandboxes {
  /** The kind that works here, tried once. If none does, why not, and how to mend it. */
  available(): Promise<{ kind: Exclude<SandboxKind, 'none'> } | { kind: 'none'; problem: string }>;
  /** The absolute path that `program` has in a sandbox with these mounts, or `null`. */
  findProgram(program: string, mounts: string[]): Promise<string | null>;
  open(request: SandboxRequest): Promise<Sandbox>;
}

export interface SandboxRequest {
  /** `false` runs with no isolation, though still with an empty environment and a scratch home. */
  confined: boolean;
  /** Host folders, both writable. The caller makes and removes them. */
  checkout: string;
  home: string;
  /** A host folder of read-only files for the agent. */
  attachments?: string;
  /** More host files and folders to show read-only, at their own paths. */
  mounts: string[];
  /** Takes each connection to `gatewayUrl`. Left out, there is no network at all. */
  accept?: (socket: Duplex) => void;
}

export interface Sandbox {
  kind: SandboxKind;
  /** The folders as processes inside see them. */
  paths: { checkout: string; home: string; attachments: string };
  /** `http://127.0.0.1:PORT`, as processes inside reach the gateway. */
  gatewayUrl: string;
  /** A loopback port that a process inside may listen on, even where it may open no other. */
  sparePort: number;
  /** Starts a process in the checkout. Its environment is `PATH`, `HOME` and `env`, and no more. */
  start(launch: Launch): SandboxProcess;
  /** Resolves once no process that was started here is alive. */
  close(): Promise<void>;
}

export interface Launch {
  command: string[];
  env: Record<string, string>;
  /** A program inside the sandbox that starts the command, which it gets as its arguments. */
  through?: string[];
  /** More read-only mounts, for this process alone. */
  mounts?: string[];
  /** Ends the whole process tree. */
  signal: AbortSignal;
}

export interface SandboxProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /**
   * Never rejects. Resolves once the whole tree is dead. `null` if an abort or `close` ended it;
   * as in a shell, 128 + N if signal N did, and 127 if there is no such program.
   */
  exited: Promise<{ exitCode: number | null }>;
}
