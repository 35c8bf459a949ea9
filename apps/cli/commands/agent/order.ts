import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { dollars } from '../../arguments';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderShortlist } from '../../render/fit';

interface Options {
  project?: string;
  domain?: string;
  budget?: number;
}

export function register(parent: Command): void {
  parent
    .command('order')
    .description('show whom a Goal with checks would get now if it named no agent, and why')
    .option('--project <name>', "the Goal's project (default: default)")
    .option('--domain <name>', "the Goal's domain (default: general)")
    .option('--budget <dollars>', "the Goal's budget (default: 5)", dollars)
    .action(async ({ project, domain, budget }: Options, command: Command) => {
      const order = await (await connect()).fit.order.query({ project, domain, budgetUsd: budget });
      print(
        command,
        order,
        () =>
          renderShortlist(order.shortlist, colorsFor(process.stdout)) ||
          `It would be refused. ${visibleLine(order.problem ?? '', 1000)}`,
      );
    });
}
