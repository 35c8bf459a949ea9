import { finished } from 'node:stream/promises';
import type { Stream } from '@agentclientprotocol/sdk';
import { limits } from '@countersign/workflows/protocol/limits';
import { childController } from '../sandbox/child-controller';
import { createKeptOutput, type KeptOutput } from '../sandbox/kept-output';
import type { Launch, Sandbox } from '../sandbox/sandbox';
import { createWire } from './acp-wire';

/** An agent program whose standard streams carry ACP. */
export interface AcpProcess {
  /** Ends when the program does. */
  stream: Stream;
  /** Ends the whole tree, since some programs outlive their input, and tells how it went. */
  stop(): Promise<Ending>;
}

export interface Ending {
  /** Set if it had exited by itself. */
  exitCode: number | null;
  flooded: boolean;
  stderr: string;
}

/** Standard error goes to `output`. Standard output does not, as it carries the agent's thoughts. */
export function startAcpProcess(sandbox: Sandbox, launch: Launch, output: KeptOutput): AcpProcess {
  const ending = childController(launch.signal);
  const { stdin, stdout, stderr, exited } = sandbox.start({ ...launch, signal: ending.signal });
  const errors = createKeptOutput();
  let totalBytes = 0;
  const isFlood = (chunk: Buffer): boolean => {
    totalBytes += chunk.length;
    if (totalBytes > limits.floodBytes) ending.abort();
    return totalBytes > limits.floodBytes;
  };
  stderr.on('data', (chunk: Buffer) => {
    if (isFlood(chunk)) return;
    errors.add(chunk);
    output.add(chunk);
  });
  const gone = Promise.all([exited, finished(stdout), finished(stderr)]).finally(ending.release);

  const wire = createWire(stdin, output);
  stdout.on('data', (chunk: Buffer) => isFlood(chunk) || wire.add(chunk));
  void gone.then(wire.end);

  return {
    stream: wire.stream,
    async stop() {
      ending.abort();
      const [{ exitCode }] = await gone;
      return { exitCode, flooded: totalBytes > limits.floodBytes, stderr: errors.text() };
    },
  };
}
