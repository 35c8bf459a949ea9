import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderAgents, renderTeams } from '../../render/fit';

export function register(parent: Command): void {
  parent
    .command('list')
    .description('list the agents, with their certificates and their records by domain')
    .option('--project <name>', 'their project (default: default)')
    .option('--teams', 'list the teams that have worked together instead')
    .action(async ({ project, teams }: { project?: string; teams?: boolean }, command: Command) => {
      const { fit } = await connect();
      const colors = colorsFor(process.stdout);
      if (teams) {
        const found = await fit.teams.query({ project });
        return print(command, found, () =>
          found.length > 0
            ? renderTeams(found, colors)
            : 'No team has a result yet. Teams form in arenas.',
        );
      }
      const agents = await fit.agents.query({ project });
      print(command, agents, () =>
        agents.length > 0
          ? renderAgents(agents, colors)
          : 'No agents. To find those that you have, run: countersign init',
      );
    });
}
