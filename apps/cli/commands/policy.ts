import { runCases } from '@countersign/activities/policy/run-cases';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Policy } from '@countersign/workflows/protocol/policy';
import type { PolicyReport } from '@countersign/workflows/protocol/policy-views';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { readDocuments } from '../files/read-documents';
import { exitCodes, print } from '../output';
import { colorsFor } from '../render/colors';
import { paragraphs } from '../render/layout';
import { renderCases, renderPast, renderPolicies } from '../render/policy';

export function register(program: Command): void {
  const policy = program.command('policy').description('try out policies, and list them');
  policy
    .command('test')
    .description("run policies' own cases, and show what they would have changed")
    .argument('[file...]', 'drafts; left out, the policies in force')
    .option('--limit <n>', 'how many of the latest requests to judge again, up to 1000', '200')
    .option('--offline', "run only the files' cases, with no service")
    .action(test);
  policy
    .command('list')
    .description('list the policies that govern a project, with their versions')
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .action(async ({ project }: { project: string }, command: Command) => {
      const views = await (await connect()).policy.list.query({ project });
      print(command, views, () => renderPolicies(views, colorsFor(process.stdout)));
    });
}

async function test(
  files: string[],
  options: { limit: string; offline?: boolean },
  command: Command,
): Promise<void> {
  const limit = Number(options.limit);
  if (!Number.isInteger(limit) || limit < 1 || limit > 1000) {
    throw new CountersignError('invalid', '--limit takes a whole number from 1 to 1000.');
  }
  if (options.offline && files.length === 0) {
    throw new CountersignError('invalid', '--offline needs a file. Name one, or leave it out.');
  }
  const policies = await draftsIn(files);
  const report = options.offline
    ? casesOnly(policies)
    : await (await connect()).policy.test.mutate({ policies, limit });
  const colors = colorsFor(process.stdout);
  print(command, report, () =>
    paragraphs(renderCases(report, colors), !options.offline && renderPast(report, colors)),
  );
  if (!report.passed) process.exitCode = exitCodes.failed;
}

async function draftsIn(files: string[]): Promise<Policy[]> {
  const { definitions } = await readDocuments(files);
  const policies = definitions.flatMap(({ value }) => (value.kind === 'policy' ? [value] : []));
  if (policies.length > 0 || files.length === 0) return policies;
  throw new CountersignError(
    'invalid',
    `There is no \`kind: policy\` document in ${files.join(', ')}. Name a file that has one, or none to test the policies in force.`,
  );
}

function casesOnly(policies: Policy[]): PolicyReport {
  const cases = policies.flatMap((policy) => runCases({ policy, version: 1 }));
  const passed = cases.every((result) => result.passed);
  return { passed, policies: policies.map(({ name }) => name), cases, examined: 0, changed: [] };
}
