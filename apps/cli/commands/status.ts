import { findHome } from '@countersign/activities/service/home';
import type { Command } from 'commander';
import { exitCodes, print } from '../output';
import { describeStatus, serviceStatus } from '../service/status';

export function register(program: Command): void {
  program
    .command('status')
    .description('say how the service is; exits 0 only once it is ready')
    .action(async (_options: unknown, command: Command) => {
      const home = findHome();
      const status = await serviceStatus(home);
      print(command, status, () => {
        const rows = status.processes.map(
          ({ name, pid, ready }) => `  ${name.padEnd(9)} pid ${pid}${ready ? '' : ', starting'}`,
        );
        return [describeStatus(status, home), ...rows].join('\n');
      });
      if (!status.ready) process.exitCode = exitCodes.failed;
    });
}
