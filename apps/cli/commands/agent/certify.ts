import { evaluationBudget } from '@countersign/workflows/protocol/certification';
import type { Command } from 'commander';
import { dollars, milliseconds } from '../../arguments';
import { certify } from '../../follow/follow-certification';
import { exitCodes, print } from '../../output';
import { renderCertification } from '../../render/certification';
import { colorsFor } from '../../render/colors';

interface Options {
  project?: string;
  usd?: number;
  time?: number;
}

export function register(parent: Command): void {
  parent
    .command('certify')
    .description('put an agent through the fixed evaluation, and exit 1 unless it passes')
    .argument('<name>')
    .option('--project <name>', "the agent's project (default: default)")
    .option(
      '--usd <dollars>',
      `the most that it may spend (default: ${evaluationBudget.usd})`,
      dollars,
    )
    .option(
      '--time <duration>',
      `the most working time (default: ${evaluationBudget.time})`,
      milliseconds,
    )
    .action(async (name: string, { project, usd, time }: Options, command: Command) => {
      const seconds = time === undefined ? undefined : `${Math.ceil(time / 1000)}s`;
      const report = await certify({ name, project, usd, time: seconds });
      if (!report.passed) process.exitCode = exitCodes.failed;
      print(command, report, () => renderCertification(report, colorsFor(process.stdout)));
    });
}
