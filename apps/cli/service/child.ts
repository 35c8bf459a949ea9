import { CountersignError } from '@countersign/workflows/protocol/errors';
import { execa } from 'execa';
import type { LogFile } from './log-file';
import { poll } from './poll';
import { endProcess, identify, type ProcessIdentity, sendSignal } from './processes';

export const childNames = ['postgres', 'temporal', 'worker', 'console'] as const;
export type ChildName = (typeof childNames)[number];

export interface ChildSpec {
  name: ChildName;
  program: string;
  arguments: string[];
  /** The whole environment. */
  env: Record<string, string | undefined>;
  cwd: string;
  port?: number;
  user?: { uid: number; gid: number };
  /** Before each start: clears what a crash may have left. */
  prepare?(): Promise<void>;
  /** `message` gives the child an IPC channel, and waits for it to send `ready`. */
  isReady: 'message' | (() => Promise<boolean>);
}

/** One life of a child. */
export interface Child {
  identity: ProcessIdentity | null;
  /** Resolves to how it ended, such as `SIGKILL` or `exit code 1`. */
  ended: Promise<string>;
  /** Rejects if the child ends first. */
  untilReady(): Promise<void>;
  stop(): Promise<void>;
}

const startTimeoutMs = 180_000;
const stopGraceMs = 15_000;
const lastOutputCharacters = 2_000;

export async function stopChild(name: ChildName, identity: ProcessIdentity): Promise<void> {
  // On SIGTERM PostgreSQL would wait for its clients to leave.
  await endProcess(identity, name === 'postgres' ? 'SIGINT' : 'SIGTERM', stopGraceMs);
}

export function spawnChild(spec: ChildSpec, log: LogFile): Child {
  const subprocess = execa(spec.program, spec.arguments, {
    ...spec.user,
    cwd: spec.cwd,
    env: spec.env,
    extendEnv: false,
    // In a group of its own, Ctrl-C does not reach it, and children can be stopped in order.
    detached: true,
    ipc: spec.isReady === 'message',
    stdin: 'ignore',
    buffer: false,
    reject: false,
  });
  const identity = subprocess.pid ? identify(subprocess.pid) : null;

  let lastOutput = '';
  for (const stream of [subprocess.stdout, subprocess.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      log.write(chunk);
      lastOutput = `${lastOutput}${chunk}`.slice(-lastOutputCharacters);
    });
  }

  let saidReady = false;
  subprocess.on('message', (message) => {
    saidReady ||= message === 'ready';
  });

  let ending: string | null = null;
  const ended = new Promise<string>((resolve) => {
    // Not only the subprocess's promise, which also waits for orphans that hold its pipes.
    subprocess.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    void subprocess.then((result) => resolve(result.originalMessage ?? 'it could not be run'));
  }).then((how) => {
    if (identity) sendSignal(-identity.pid, 'SIGTERM');
    ending = how;
    return how;
  });

  return {
    identity,
    ended,
    async untilReady() {
      const isReady = spec.isReady === 'message' ? () => saidReady : spec.isReady;
      const inTime = await poll(() => ending !== null || isReady(), startTimeoutMs);
      if (inTime && ending === null) return;
      throw new CountersignError(
        'unavailable',
        `The ${spec.name} process did not start (${ending ?? 'it never became ready'}). ` +
          `Run \`countersign doctor\`, and see ${log.path}, which ends:\n${lastOutput.trim()}`,
      );
    },
    async stop() {
      if (identity) await stopChild(spec.name, identity);
      await ended;
    },
  };
}
