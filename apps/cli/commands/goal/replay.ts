import type { Command } from 'commander';
import { connect } from '../../api/client';
import { exitCodes, print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderReplay } from '../../render/replay';

export function register(parent: Command): void {
  parent
    .command('replay')
    .description("reach a Goal's kernel and policy verdicts again, and report any difference")
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = await connect();
      const replay = await api.goal.replay.query({ id });
      if (!replay.identical) process.exitCode = exitCodes.failed;
      print(command, replay, () => renderReplay(replay, colorsFor(process.stdout)));
    });
}
