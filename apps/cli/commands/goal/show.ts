import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderGoal } from '../../render/goal';

export function register(parent: Command): void {
  parent
    .command('show')
    .description("show a Goal's story, changes and cost")
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const goal = await (await connect()).goal.show.query({ id });
      print(command, goal, () => renderGoal(goal, colorsFor(process.stdout)));
    });
}
