import type { Command } from 'commander';
import { connect } from '../../api/client';
import { followGoal } from '../../follow/follow-goal';

export function register(parent: Command): void {
  parent
    .command('follow')
    .description('follow a Goal and decide its gates, as `run` does')
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      await followGoal(command, await (await connect()).goal.show.query({ id }));
    });
}
