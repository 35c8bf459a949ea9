import type { Command } from 'commander';
import { connect } from '../api/client';
import { milliseconds } from '../arguments';
import { note, print } from '../output';
import { colorsFor } from '../render/colors';
import { exact } from '../render/layout';
import { renderTokens } from '../render/people';

interface CreateOptions {
  user?: string;
  name?: string;
  expires?: number;
}

export function register(program: Command): void {
  const token = program.command('token').description('make, list and revoke tokens');
  token
    .command('create')
    .description('print a new token')
    .option('--user <email>', 'for someone else: it acts as them, but cannot vote')
    .option('--name <name>', 'what it is for')
    .option('--expires <duration>', 'how long it lasts, such as 90d', milliseconds)
    .action(async ({ expires: lifetimeMs, ...rest }: CreateOptions, command: Command) => {
      const made = await (await connect()).token.create.mutate({ ...rest, lifetimeMs });
      print(command, made, () => exact(made.token));
      const limit = made.mintedBy ? ', but cannot vote' : '';
      note(exact(`It acts as ${made.user}${limit}. It is not shown again.`));
      note(exact(`Revoke it with: countersign token revoke ${made.id}`));
    });
  token
    .command('list')
    .description('list your tokens')
    .option('--all', 'also those of the people whom you manage')
    .action(async ({ all }: { all?: boolean }, command: Command) => {
      const tokens = await (await connect()).token.list.query({ all });
      print(command, tokens, () => renderTokens(tokens, colorsFor(process.stdout)));
    });
  token
    .command('revoke')
    .description('end a token at once')
    .argument('<id>', 'as `token list` shows it')
    .action(async (id: string, _options: unknown, command: Command) => {
      const revoked = await (await connect()).token.revoke.mutate({ id });
      print(command, revoked, () => exact(`Revoked ${revoked.id}, of ${revoked.user}.`));
    });
}
