import type { Goal } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import type { SandboxKind } from '@countersign/workflows/protocol/turn';
import { inputEnv } from '@countersign/workflows/rules/playbook';
import { formatDuration } from '@countersign/workflows/rules/wording';
import { type CommandResult, runCommand } from '../sandbox/run-command';
import type { Dependencies } from '../service/dependencies';
import type { SetupFolders } from '../workspaces/setup-cache';
import { confinesChecks, mountsOf } from './confinement';
import { withEnclosure } from './enclosure';
import { withTimeLimit } from './time-limit';

interface Shell {
  script: string;
  timeoutMs: number;
  /** With none, there is no network at all. */
  hosts: string[];
  /** Secrets that are lent to it. */
  env?: Record<string, string>;
  signal: AbortSignal;
}

export interface ShellRun {
  /** Why it did not succeed, such as `exit code 1`; `null` if it did. */
  problem: string | null;
  exitCode: number | null;
  durationMs: number;
  sandbox: SandboxKind;
  /** Its start and end, scrubbed. */
  output: string;
}

const mostGatewayNotes = 10;

/** Runs a Goal's setup, or one of its checks, in a sandbox of its own. */
export async function runShell(
  dependencies: Dependencies,
  goal: Goal,
  folders: SetupFolders,
  { script, timeoutMs, hosts, env: lent, signal }: Shell,
): Promise<ShellRun> {
  const notes = new Set<string>();
  const onActivity = (line: string): void => {
    if (notes.size < mostGatewayNotes) notes.add(line);
  };
  const request = {
    sandbox: {
      ...folders,
      confined: await confinesChecks(dependencies, goal),
      mounts: mountsOf(goal),
    },
    session: hosts.length > 0 ? { hosts, onActivity } : null,
  };
  return withEnclosure(dependencies, request, async ({ sandbox, env }) => {
    const { result, timedOut } = await withTimeLimit(timeoutMs, signal, (limited) =>
      runCommand(sandbox, {
        command: ['/bin/sh', '-c', script],
        // Test runners that would otherwise watch or prompt run once when they see CI.
        env: { CI: 'true', LANG: 'C.UTF-8', ...inputEnv(goal.origin), ...lent, ...env },
        signal: limited,
      }),
    );
    return {
      problem: timedOut ? `it was ended after ${formatDuration(timeoutMs)}` : problemOf(result),
      exitCode: result.exitCode,
      durationMs: result.durationMs,
      sandbox: sandbox.kind,
      output: dependencies.secrets.scrub([result.output, ...notes].join('\n')),
    };
  });
}

function problemOf({ exitCode, flooded }: CommandResult): string | null {
  if (flooded) return `it printed more than ${limits.floodBytes / 2 ** 20} MB, and was ended`;
  if (exitCode === null) return 'it was ended by a signal';
  return exitCode === 0 ? null : `exit code ${exitCode}`;
}
