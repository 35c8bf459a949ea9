import { findHome } from '@countersign/activities/service/home';
import type { Command } from 'commander';
import { print } from '../output';

export function register(program: Command): void {
  program
    .command('down')
    .description("stop this data folder's service; open Goals go on at the next start")
    .action(async (_options: unknown, command: Command) => {
      const home = findHome();
      const { stopService } = await import('../service/stop-service');
      const stopped = await stopService(home);
      print(command, { stopped }, () =>
        stopped ? 'Countersign has stopped.' : `Countersign was not running for ${home.root}.`,
      );
    });
}
