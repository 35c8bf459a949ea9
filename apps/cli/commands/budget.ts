import type { Command } from 'commander';
import { connect } from '../api/client';
import { print } from '../output';
import { renderBudgets, renderQueue } from '../render/budget';
import { colorsFor } from '../render/colors';

export function register(program: Command): void {
  const budget = program.command('budget').description('see what is spent, and which turns wait');
  budget
    .command('list')
    .description('list the budgets of the organization, its projects and their agents')
    .action(async (_options: unknown, command: Command) => {
      const budgets = await (await connect()).budget.list.query();
      print(command, budgets, () =>
        budgets.length > 0
          ? renderBudgets(budgets, colorsFor(process.stdout))
          : 'No budgets that you can see. To set one, apply a `kind: budget` document: countersign schema budget',
      );
    });
  budget
    .command('queue')
    .description('list the turns that run, and what the others wait for')
    .action(async (_options: unknown, command: Command) => {
      const queue = await (await connect()).budget.queue.query();
      print(command, queue, () =>
        queue.turns.length > 0
          ? renderQueue(queue, colorsFor(process.stdout))
          : 'No turn is running or waiting.',
      );
    });
}
