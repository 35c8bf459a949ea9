import { CountersignError } from '@countersign/workflows/protocol/errors';
import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { connect } from '../../api/client';
import { note, print } from '../../output';
import { printChanges } from '../../submit/print-changes';

interface Options {
  name: string;
  print?: boolean;
  replace?: boolean;
}

export function register(parent: Command): void {
  parent
    .command('save')
    .description('save a finished Goal as a Playbook, with its Contract')
    .argument('<goal>', "the Goal's id")
    .requiredOption('--name <name>', "the Playbook's name")
    .option('--print', 'print it as YAML to edit and apply, and store nothing')
    .option('--replace', 'make it the next version of a Playbook that has this name')
    .action(async (goal: string, { name, ...options }: Options, command: Command) => {
      const api = await connect();
      const { definition, notes, replaces } = await api.playbook.save.query({ goal, name });
      for (const text of notes) note(`Note: ${visibleLine(text)}`);
      if (options.print)
        return print(command, definition, () => visibleText(stringify(definition)));
      if (replaces && !options.replace) {
        const message = `There is a Playbook "${name}" already. Choose another name, or add --replace, which also drops its triggers.`;
        throw new CountersignError('conflict', message);
      }
      printChanges(
        command,
        await api.definition.apply.mutate({ definitions: [definition], dryRun: false }),
        false,
      );
    });
}
