import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Duplex, PassThrough, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { coverInheritedDescriptors } from './inherited-descriptors';
import type { SandboxProcess } from './sandbox';

/** The program may write a short report to this descriptor, and reads its inputs from these on. */
export const reportFd = 4;
export const firstInputFd = 7;

export interface Tethered {
  /** It must take its whole tree with it when it exits or gets SIGTERM. */
  program: string[];
  /** Handed over on descriptors, which other processes cannot list as they can arguments. */
  inputs: string[];
  /** Where to find `cat` and `sleep`. */
  path: string[];
  /** Resolves once whatever the program left behind is dead. */
  settle?(report: string): Promise<void>;
  signal: AbortSignal;
}

/**
 * Descriptor 3 is a lifeline, which ends when we cut it or die, even by kill -9. The exit code comes
 * back up it. The traps keep each shell waiting for the program. The `cat`s give the program true
 * pipes: Node's are sockets, on which opening /dev/stdin or /dev/stderr fails.
 */
const script = `
trap : TERM
{
  trap '' TERM
  read -r _
  for _ in 1 2 3 4 5 6 7 8; do kill -TERM 0; sleep 1; done
  kill -KILL 0
} <&3 >/dev/null 2>&1 &
exec 5>&2 2>/dev/null
cat | {
  trap : TERM
  { trap : TERM; (exec "$@" 2>&1 >&6 3>&- 5>&- 6>&-); echo $? >&3; } | cat >&5
} 6>&1 | cat
kill -KILL 0
`;

const drainMs = 4000;
const bufferBytes = 1024 * 1024;

/** Starts a program that cannot outlive its signal, or this process. */
export function startTethered(request: Tethered): SandboxProcess {
  const [stdin, stdout, stderr] = [new PassThrough(), buffer(), buffer()];
  const exited = run(request, { stdin, stdout, stderr }).catch((error: unknown) => {
    stdout.end();
    stderr.end(`The process could not be started: ${messageOf(error)}\n`);
    return { exitCode: 126 };
  });
  return { stdin, stdout, stderr, exited };
}

type Streams = Record<'stdin' | 'stdout' | 'stderr', PassThrough>;

async function run(request: Tethered, streams: Streams): SandboxProcess['exited'] {
  const { program, inputs, path, signal } = request;
  if (signal.aborted) {
    streams.stdout.end();
    streams.stderr.end();
    return { exitCode: null };
  }
  const higher = [
    ...inputs.map(() => 'pipe' as const),
    ...coverInheritedDescriptors(firstInputFd + inputs.length),
  ];
  const env: NodeJS.ProcessEnv = Object.create(null);
  env.PATH = ['/usr/bin', '/bin', ...path].join(':');
  // Not execa, whose set-up grows with the square of the highest descriptor.
  const shell = spawn('/bin/sh', ['-c', script, 'countersign-tether', ...program], {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe', 'ignore', 'ignore', ...higher],
    env,
    cwd: '/',
    detached: true,
  });
  if (!shell.pid) throw (await once(shell, 'error'))[0];
  const [lifeline, report]: unknown[] = shell.stdio.slice(3);
  if (!shell.stdin || !shell.stdout || !shell.stderr) throw new Error('It has no pipes.');
  if (!(lifeline instanceof Duplex && report instanceof Readable))
    throw new Error('It has no pipes.');
  // A program may end without reading what it was given.
  for (const pipe of shell.stdio) pipe?.on('error', () => {});
  shell.stdio.slice(firstInputFd).forEach((pipe, at) => {
    if (pipe instanceof Duplex) pipe.end(inputs[at]).resume();
  });
  streams.stdin.pipe(shell.stdin);
  shell.stdout.pipe(streams.stdout);
  shell.stderr.pipe(streams.stderr);
  let reported = '';
  report.on('data', (chunk: Buffer) => {
    reported = `${reported}${chunk}`.slice(0, 4096);
  });

  const cut = (): void => void lifeline.end();
  signal.addEventListener('abort', cut);
  const shellGone = once(shell, 'exit').catch(() => []);
  const status = await firstLine(lifeline);
  signal.removeEventListener('abort', cut);
  const exitCode = signal.aborted || status === null ? null : Number(status);

  await request.settle?.(reported);
  streams.stdin.unpipe().resume();
  shell.stdin.destroy();
  await Promise.race([shellGone, sleep(drainMs, null, { ref: false })]);
  killQuietly(-shell.pid);
  return { exitCode };
}

function firstLine(stream: Readable): Promise<string | null> {
  return new Promise((resolve) => {
    stream.once('data', (chunk) => resolve(String(chunk).trim()));
    stream.once('end', () => resolve(null)).once('close', () => resolve(null));
  });
}

function buffer(): PassThrough {
  return new PassThrough({ highWaterMark: bufferBytes });
}

export function killQuietly(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}
