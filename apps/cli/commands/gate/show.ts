import type { Command } from 'commander';
import { connect } from '../../api/client';
import { readGate } from '../../follow/read-gate';
import { print } from '../../output';
import { renderVoteCommands } from '../../render/ballots';
import { colorsFor } from '../../render/colors';
import { renderGate } from '../../render/gate';
import { paragraphs } from '../../render/layout';

export function register(parent: Command): void {
  parent
    .command('show')
    .description('show what a gate asks, and the commands that decide it')
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const { gate, diff } = await readGate(await connect(), id);
      const colors = colorsFor(process.stdout);
      print(command, gate, () =>
        paragraphs(renderGate(gate, diff, colors), renderVoteCommands(gate, colors)),
      );
    });
}
