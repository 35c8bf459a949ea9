import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { definitionKind } from '../files/definition-kind';
import { print } from '../output';
import { colorsFor } from '../render/colors';
import { renderChanges } from '../render/definitions';

export function register(program: Command): void {
  program
    .command('delete')
    .description('remove an agent or a provider')
    .argument('<kind>', 'agent or provider')
    .argument('<name>')
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .action(
      async (word: string, name: string, { project }: { project: string }, command: Command) => {
        const kind = definitionKind(word);
        const change = await (await connect()).definition.delete.mutate({ kind, name, project });
        print(command, change, () => renderChanges([change], false, colorsFor(process.stdout)));
      },
    );
}
