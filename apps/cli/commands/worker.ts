import type { Command } from 'commander';
import { portNumber } from '../arguments';

export function register(program: Command): void {
  program
    .command('worker')
    .description('run one worker, on DATABASE_URL and TEMPORAL_ADDRESS')
    .option('--monitor-port <number>', 'serve /health, /ready and /metrics there', portNumber)
    .action(async ({ monitorPort }: { monitorPort?: number }) => {
      await (await import('../service/run-alone')).runWorker(monitorPort);
    });
}
