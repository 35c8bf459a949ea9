import { findHome } from '@countersign/activities/service/home';
import type { Command } from 'commander';
import { portNumber } from '../arguments';
import { print, printError, wantsJson } from '../output';
import { defaultPort } from '../service/ports';

interface Options {
  port?: number;
  example?: boolean;
  link: boolean;
}

export function register(program: Command): void {
  program
    .command('up')
    .description('run the whole service in the foreground')
    .option(
      '--port <number>',
      `the console's port; 0 picks a free one (default: the last one used, or ${defaultPort})`,
      portNumber,
    )
    .option('--example', 'submit the example Goal and arena, if no Goal has been submitted yet')
    .option('--no-link', 'print no sign-in link, as when the output goes to a log')
    .action(async (options: Options, command: Command) => {
      const home = findHome();
      const { runService } = await import('../service/run-service');
      const { renderWelcome, welcome } = await import('../service/welcome');
      await runService(home, options.port, async ({ url, fresh }) => {
        const example = fresh && options.example === true;
        const answer = await welcome(home, url, { example, link: options.link });
        print(command, answer, () => renderWelcome(answer));
      }).catch((error: unknown) => printError(error, wantsJson(command)));
      // A start that was cut short may still be fetching a program or waiting on the example.
      process.exit();
    });
}
