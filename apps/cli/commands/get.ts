import { didYouMean } from '@countersign/activities/documents/did-you-mean';
import { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { connect } from '../api/client';
import { definitionKind } from '../files/definition-kind';
import { print } from '../output';
import { colorsFor } from '../render/colors';
import { renderDefinitionList } from '../render/definitions';

function pluralOf(kind: DefinitionKind): string {
  return kind === 'settings' ? kind : `${kind.replace(/y$/, 'ie')}s`;
}

function noneYet(kind: DefinitionKind): string {
  const init = kind === 'agent' || kind === 'provider' ? '`countersign init` or ' : '';
  return `No ${pluralOf(kind)} yet. Add one with ${init}\`countersign apply FILE\`.`;
}

export function register(program: Command): void {
  program
    .command('get')
    .description('list the stored definitions of a kind, or print one as YAML')
    .argument('<kind>', DefinitionKind.options.join(', '))
    .argument('[name]')
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .action(
      async (
        word: string,
        name: string | undefined,
        { project }: { project: string },
        command: Command,
      ) => {
        const kind = definitionKind(word);
        const all = await (await connect()).definition.list.query({ kind, project });
        if (name === undefined) {
          print(command, all, () => {
            if (all.length === 0) return noneYet(kind);
            if (kind === 'settings') return visibleText(stringify(all[0]));
            return renderDefinitionList(all, colorsFor(process.stdout));
          });
          return;
        }
        const found = all.find((definition) => definition.name === name);
        if (!found) {
          const guess = didYouMean(
            name,
            all.map((definition) => definition.name),
          );
          throw new CountersignError(
            'not_found',
            `There is no ${kind} "${name}". ${guess}List them with: countersign get ${pluralOf(kind)}`,
          );
        }
        print(command, found, () => visibleText(stringify(found)));
      },
    );
}
