import { createKeptOutput } from '../sandbox/kept-output';
import { type CommandResult, runCommand } from '../sandbox/run-command';
import { heldCharacters, paceActivity } from './activity-lines';
import type { AgentRequest, AgentResult } from './adapter';
import { commandMounts } from './command-mounts';
import { describeExit, fault, floodFault } from './faults';
import { readAnswer } from './read-answer';
import { splitLines } from './split-lines';
import { turnEnv } from './turn-env';

/** Any program as an agent: the Capsule on standard input, and the answer last on standard output. */
export async function runCommandAgent(request: AgentRequest): Promise<AgentResult> {
  const { agent, phase, capsule, sandbox, signal } = request;
  const command = agent.command ?? [];
  const onLine = paceActivity(request.onActivity);
  const lines = {
    stdout: splitLines(onLine, heldCharacters),
    stderr: splitLines(onLine, heldCharacters),
  };
  // Held whole, up to a flood, since a cut could fall inside the answer.
  const stdout: Buffer[] = [];
  const stderr = createKeptOutput();

  const result = await runCommand(sandbox, {
    command,
    env: turnEnv(request),
    mounts: commandMounts(command),
    input: `${JSON.stringify({ phase, capsule })}\n`,
    signal,
    onOutput(chunk, stream) {
      lines[stream].add(chunk);
      if (stream === 'stdout') stdout.push(chunk);
      else stderr.add(chunk);
    },
  });
  lines.stdout.end();
  lines.stderr.end();

  const end: AgentResult['end'] = signal.aborted
    ? { kind: 'aborted' }
    : (faultIn(result, stderr.text()) ??
      readAnswer(Buffer.concat(stdout).toString(), request, 'program'));
  return { end, output: result.output, program: null };
}

function faultIn({ flooded, exitCode }: CommandResult, stderr: string): AgentResult['end'] | null {
  if (flooded) return floodFault;
  return exitCode === 0 ? null : fault(describeExit(exitCode), stderr);
}
