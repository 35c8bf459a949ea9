import { plural } from '@countersign/workflows/rules/wording';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';

export function register(parent: Command): void {
  parent
    .command('rebuild')
    .description("derive every agent's record again from the Receipts")
    .action(async (_options: unknown, command: Command) => {
      const rebuilt = await (await connect()).fit.rebuild.mutate();
      print(
        command,
        rebuilt,
        () =>
          `Read ${plural(rebuilt.receipts, 'Receipt')}, and derived ${plural(rebuilt.events, 'result')}.`,
      );
    });
}
