import { GoalStatus, Outcome } from '@countersign/workflows/protocol/goal';
import { type Command, Option } from 'commander';
import { connect } from '../../api/client';
import { readPages } from '../../api/paging';
import { positiveInteger } from '../../arguments';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderGoalList } from '../../render/goal';

interface Options {
  status?: (typeof GoalStatus.options)[number];
  outcome?: Outcome;
  project?: string;
  agent?: string;
  requester?: string;
  search?: string;
  limit?: number;
}

export function register(parent: Command): void {
  parent
    .command('list')
    .description('list Goals, newest first')
    .addOption(new Option('--status <status>', 'only these').choices(GoalStatus.options))
    .addOption(
      new Option('--outcome <outcome>', 'only those that ended so').choices(Outcome.options),
    )
    .option('--project <name>', 'only those of this project')
    .option('--agent <name>', 'only those in which this agent has had a turn')
    .option('--requester <email>', 'only those that this person asked for')
    .option('--search <text>', 'only those whose title holds this')
    .option('--limit <count>', 'at most this many', positiveInteger)
    .action(async ({ limit, ...filter }: Options, command: Command) => {
      const api = await connect();
      const goals = await readPages(
        (paging) => api.goal.list.query({ ...filter, ...paging }),
        limit,
      );
      print(command, goals, () =>
        goals.length > 0
          ? renderGoalList(goals, colorsFor(process.stdout))
          : 'No Goals. Start one with: countersign run',
      );
    });
}
