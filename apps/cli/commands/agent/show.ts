import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderAgent } from '../../render/fit';

export function register(parent: Command): void {
  parent
    .command('show')
    .description("show an agent's certificate, its record and its latest results")
    .argument('<name>')
    .option('--project <name>', "the agent's project (default: default)")
    .action(async (name: string, { project }: { project?: string }, command: Command) => {
      const agent = await (await connect()).fit.agent.query({ name, project });
      print(command, agent, () => renderAgent(agent, colorsFor(process.stdout)));
    });
}
