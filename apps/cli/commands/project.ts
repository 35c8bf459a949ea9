import type { Command } from 'commander';
import { connect } from '../api/client';
import { print } from '../output';
import { exact, lines } from '../render/layout';

export function register(program: Command): void {
  const project = program.command('project').description('add and list projects');
  project
    .command('add')
    .description('add a project')
    .argument('<name>')
    .action(async (name: string, _options: unknown, command: Command) => {
      const added = await (await connect()).project.add.mutate({ name });
      const advice = `countersign user add EMAIL --role ROLE --project ${added.name}`;
      print(command, added, () => exact(`Added ${added.name}. Put people in it with: ${advice}`));
    });
  project
    .command('list')
    .description('list the projects that you can read')
    .action(async (_options: unknown, command: Command) => {
      const projects = await (await connect()).project.list.query();
      print(command, projects, () => lines(...projects.map(({ name }) => exact(name))));
    });
}
