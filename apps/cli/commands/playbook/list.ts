import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderPlaybookList } from '../../render/playbook';

export function register(parent: Command): void {
  parent
    .command('list')
    .description('list Playbooks, each with its last and its next run')
    .option('--project <name>', 'only those of this project')
    .action(async ({ project }: { project?: string }, command: Command) => {
      const playbooks = await (await connect()).playbook.list.query({ project });
      print(command, playbooks, () =>
        playbooks.length > 0
          ? renderPlaybookList(playbooks, colorsFor(process.stdout))
          : 'No Playbooks. Apply a `kind: playbook` document, or: countersign playbook save GOAL --name NAME',
      );
    });
}
