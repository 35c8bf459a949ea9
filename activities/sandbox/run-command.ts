import { finished } from 'node:stream/promises';
import { limits } from '@countersign/workflows/protocol/limits';
import { childController } from './child-controller';
import { createKeptOutput } from './kept-output';
import type { Launch, Sandbox } from './sandbox';

export interface Command extends Launch {
  /** Standard input, which the command is free to ignore. */
  input?: string;
  /** Sees the output as it comes, up to a flood. */
  onOutput?(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
}

export interface CommandResult {
  /** `null` if it was aborted, or ended for flooding. */
  exitCode: number | null;
  /** The start and end of both streams, as they came. Not yet scrubbed. */
  output: string;
  stdout: string;
  flooded: boolean;
  durationMs: number;
}

/** Runs a command to its end. Resolves once its whole tree is dead. */
export async function runCommand(sandbox: Sandbox, command: Command): Promise<CommandResult> {
  const { input = '', onOutput, signal, ...launch } = command;
  const startedAt = performance.now();
  const stop = childController(signal);
  const output = createKeptOutput();
  const stdout = createKeptOutput();
  const isFlooded = (): boolean => output.totalBytes() > limits.floodBytes;
  const started = sandbox.start({ ...launch, signal: stop.signal });

  for (const stream of ['stdout', 'stderr'] as const) {
    started[stream].on('data', (chunk: Buffer) => {
      output.add(chunk);
      if (stream === 'stdout') stdout.add(chunk);
      if (isFlooded()) stop.abort();
      else onOutput?.(chunk, stream);
    });
  }
  started.stdin.end(input);

  const [{ exitCode }] = await Promise.all([
    started.exited,
    finished(started.stdout),
    finished(started.stderr),
  ]).finally(stop.release);
  return {
    exitCode: isFlooded() ? null : exitCode,
    output: output.text(),
    stdout: stdout.text(),
    flooded: isFlooded(),
    durationMs: Math.round(performance.now() - startedAt),
  };
}
