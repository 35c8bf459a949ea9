import { stripVTControlCharacters } from 'node:util';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Check, Goal } from '@countersign/workflows/protocol/goal';
import { checkName, diagnosticOf, excerpt } from '@countersign/workflows/rules/checks';
import { formatDuration } from '@countersign/workflows/rules/wording';
import { z } from 'zod';
import { compilePattern } from '../../../expressions/pattern';
import { type CommandResult, runCommand } from '../../../sandbox/run-command';
import { withTimeLimit } from '../../../work/time-limit';
import type { CheckoutTool } from '../../capability';
import { Cut, defineTool } from './define-tool';

const failedCharacters = 4000;
const passedCharacters = 400;

export const checkTool: CheckoutTool = defineTool({
  name: 'check',
  // The command is the Goal's own, and not the agent's.
  readOnly: true,
  summary: "Runs one of the Goal's checks on the checkout as it is now",
  tags: ['check', 'test', 'run', 'verify', 'lint', 'build'],
  requests: ['Run the tests', 'Does my change pass?'],
  input: z.strictObject({ name: z.string().optional().describe('Left out: the first check') }),
  example: { name: 'tests' },
  output: z.object({
    passed: z.boolean(),
    problem: z.string().optional(),
    output: z.string(),
    cut: Cut,
  }),
  async run({ name }, { goal, sandbox, signal }) {
    const check = findCheck(goal, name);
    const timeoutMs = durationMs(check.timeout ?? '15m');
    const { result, timedOut } = await withTimeLimit(timeoutMs, signal, (limited) =>
      runCommand(sandbox, {
        command: ['/bin/sh', '-c', check.run],
        env: { CI: 'true', LANG: 'C.UTF-8' },
        signal: limited,
      }),
    );
    const whole = stripVTControlCharacters(result.output);
    const problem = timedOut
      ? `it was ended after ${formatDuration(timeoutMs)}`
      : problemOf(check, result, whole);
    const output = problem
      ? diagnosticOf(whole, failedCharacters)
      : excerpt(whole, passedCharacters);
    return {
      passed: problem === null,
      ...(problem ? { problem } : {}),
      output,
      ...(output === whole.trim() ? {} : { cut: `Part of ${whole.length} characters of output` }),
    };
  },
});

function findCheck({ submission }: Goal, name: string | undefined): Check {
  const { checks } = submission.done;
  const check = checks.find(
    (it) => name === undefined || checkName(it) === name || it.run === name,
  );
  if (check) return check;
  const names = checks.map((it) => JSON.stringify(checkName(it))).join(', ');
  throw new CountersignError(
    'refused',
    names
      ? `The Goal has no check named ${JSON.stringify(name)}. Name one of: ${names}.`
      : 'The Goal has no checks, and no other command can be run. Go on without one.',
  );
}

function problemOf({ expect }: Check, result: CommandResult, output: string): string | null {
  if (result.flooded) return 'it flooded its output, and was ended';
  if (result.exitCode === null) return 'it was ended before it finished';
  if (result.exitCode !== 0) return `exit code ${result.exitCode}`;
  if (expect === undefined || compilePattern(expect).test(output)) return null;
  return `it exited 0, but its output does not match "${expect}"`;
}
