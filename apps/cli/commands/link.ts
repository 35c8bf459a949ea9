import type { Command } from 'commander';
import { connect } from '../api/client';
import { print } from '../output';
import { exact } from '../render/layout';

export function register(program: Command): void {
  program
    .command('link')
    .description('print a fresh one-time link that signs you in to the console')
    .option('--next <path>', 'the page to land on, such as /goals')
    .action(async ({ next }: { next?: string }, command: Command) => {
      const answer = await (await connect()).auth.link.mutate({ next });
      print(command, answer, () => exact(answer.link));
    });
}
