import type { Command } from 'commander';
import { connect } from '../../api/client';
import { readPages } from '../../api/paging';
import { positiveInteger } from '../../arguments';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderGateList } from '../../render/gate';

interface Options {
  all?: boolean;
  search?: string;
  limit?: number;
}

export function register(parent: Command): void {
  parent
    .command('list')
    .description('list the open gates')
    .option('--all', 'closed ones too')
    .option('--search <text>', "only those whose Goal's title holds this")
    .option('--limit <count>', 'at most this many', positiveInteger)
    .action(async ({ limit, ...filter }: Options, command: Command) => {
      const api = await connect();
      const gates = await readPages(
        (paging) => api.gate.list.query({ ...filter, ...paging }),
        limit,
      );
      const none = filter.all || filter.search ? 'No gates.' : 'Nothing waits for a decision.';
      print(command, gates, () =>
        gates.length > 0 ? renderGateList(gates, colorsFor(process.stdout)) : none,
      );
    });
}
