import { RunStatus } from '@countersign/workflows/protocol/playbook-views';
import { type Command, Option } from 'commander';
import { connect } from '../../api/client';
import { readPages } from '../../api/paging';
import { positiveInteger } from '../../arguments';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderRuns } from '../../render/playbook';
import { named } from './named';

interface Options {
  project: string;
  status?: RunStatus;
  limit?: number;
}

export function register(parent: Command): void {
  named(parent, 'runs')
    .description("list a Playbook's runs and skips, newest first")
    .addOption(new Option('--status <status>', 'only these').choices(RunStatus.options))
    .option('--limit <count>', 'at most this many', positiveInteger)
    .action(async (name: string, { limit, ...filter }: Options, command: Command) => {
      const api = await connect();
      const runs = await readPages(
        async (paging) => (await api.playbook.runs.query({ name, ...filter, ...paging })).runs,
        limit,
      );
      print(command, runs, () =>
        runs.length > 0 ? renderRuns(runs, colorsFor(process.stdout)) : 'No runs.',
      );
    });
}
