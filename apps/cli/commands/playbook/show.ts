import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderPlaybook } from '../../render/playbook';
import { named } from './named';

export function register(parent: Command): void {
  named(parent, 'show')
    .description("show a Playbook's inputs, triggers, webhook address and versions")
    .action(async (name: string, { project }: { project: string }, command: Command) => {
      const playbook = await (await connect()).playbook.show.query({ name, project });
      print(command, playbook, () => renderPlaybook(playbook, colorsFor(process.stdout)));
    });
}
