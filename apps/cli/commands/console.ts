import type { Command } from 'commander';
import { portNumber } from '../arguments';
import { defaultPort, loopback } from '../service/ports';
import type { ConsoleOptions } from '../service/run-alone';

export function register(program: Command): void {
  program
    .command('console')
    .description('run one console, on DATABASE_URL')
    .option('--host <address>', 'the address to listen on', loopback)
    .option('--port <number>', 'the port to listen on; 0 picks a free one', portNumber, defaultPort)
    .option('--monitor-port <number>', 'serve /health, /ready and /metrics there', portNumber)
    .action(async (options: ConsoleOptions) => {
      await (await import('../service/run-alone')).runConsole(options);
    });
}
