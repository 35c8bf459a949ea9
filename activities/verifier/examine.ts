import { stripVTControlCharacters } from 'node:util';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import { durationMs } from '@countersign/workflows/protocol/duration';
import type { Check, Goal } from '@countersign/workflows/protocol/goal';
import { checkName } from '@countersign/workflows/rules/checks';
import { outsideScope } from '@countersign/workflows/rules/scope';
import { listed } from '@countersign/workflows/rules/wording';
import { compilePattern } from '../expressions/pattern';
import type { Dependencies } from '../service/dependencies';
import { runShell, type ShellRun } from '../work/run-shell';
import { withWorkplace } from '../work/workplace';

export interface Finding {
  kind: 'scope' | 'setup' | 'check';
  name: string;
  method: string;
  /** `null` if it passed. */
  problem: string | null;
  run: ShellRun | null;
}

export interface Examination {
  findings: Finding[];
  rewritten: string[];
}

const mostRewritten = 100;
const defaultCheckTimeout = '15m';

/** The write scope, then setup on that very tree, then each check. A failure of the first two ends it. */
export async function examine(
  dependencies: Dependencies,
  goal: Goal,
  artifact: Artifact | null,
  signal: AbortSignal,
): Promise<Examination> {
  const { workspace, done } = goal.submission;
  const findings = artifact && workspace?.write ? [examineScope(artifact, workspace.write)] : [];
  if (findings[0]?.problem || (done.checks.length === 0 && !workspace?.setup))
    return { findings, rewritten: [] };

  const request = { goal, artifact, reuseInstalled: false, signal, onActivity: () => {} };
  return withWorkplace(dependencies, request, async ({ folders, setup, checkout }) => {
    if (setup) {
      const method = workspace?.setup ?? '';
      findings.push({ kind: 'setup', name: 'setup', method, problem: setup.problem, run: setup });
      if (setup.problem) return { findings, rewritten: [] };
    }
    for (const check of done.checks) {
      if (signal.aborted) break;
      const timeoutMs = durationMs(check.timeout ?? defaultCheckTimeout);
      const shell = { script: check.run, timeoutMs, hosts: [], signal };
      const run = await runShell(dependencies, goal, folders, shell);
      const problem = run.problem ?? unmetExpectation(check, run.output);
      findings.push({ kind: 'check', name: checkName(check), method: check.run, problem, run });
    }
    const rewritten = artifact && done.checks.length > 0 ? await checkout.rewritten() : [];
    return {
      findings,
      rewritten: rewritten.slice(0, mostRewritten).map(dependencies.secrets.scrub),
    };
  });
}

function examineScope(artifact: Artifact, write: string[]): Finding {
  const outside = outsideScope(
    artifact.files.map((file) => file.path),
    write,
  );
  const scope = write.join(', ');
  return {
    kind: 'scope',
    name: 'write scope',
    method: `compared the changed paths with ${scope}`,
    problem:
      outside.length > 0
        ? `${listed(outside, 20)} changed outside the write scope (${scope})`
        : null,
    run: null,
  };
}

function unmetExpectation({ expect }: Check, output: string): string | null {
  if (expect === undefined || compilePattern(expect).test(stripVTControlCharacters(output)))
    return null;
  return `it exited 0, but its output does not match "${expect}"`;
}
