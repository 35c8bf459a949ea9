import { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { definitionKind } from '../files/definition-kind';
import { exitCodes, note, print } from '../output';
import { colorsFor } from '../render/colors';
import { renderChanges } from '../render/definitions';
import { describePending } from '../submit/print-changes';

export function register(program: Command): void {
  program
    .command('delete')
    .description('remove a definition')
    .argument('<kind>', DefinitionKind.options.join(', '))
    .argument('<name>')
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .action(
      async (word: string, name: string, { project }: { project: string }, command: Command) => {
        const kind = definitionKind(word);
        const change = await (await connect()).definition.delete.mutate({ kind, name, project });
        const pending = describePending([change]);
        if (pending) process.exitCode = exitCodes.atGate;
        print(command, change, () =>
          renderChanges([change], pending !== null, colorsFor(process.stdout)),
        );
        if (pending) note(`\n${pending}`);
      },
    );
}
