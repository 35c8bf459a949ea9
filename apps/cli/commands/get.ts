import { CountersignError } from '@countersign/workflows/protocol/errors';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { connect } from '../api/client';
import { definitionKind } from '../files/definition-kind';
import { didYouMean } from '../files/did-you-mean';
import { print } from '../output';
import { colorsFor } from '../render/colors';
import { renderDefinitionList } from '../render/definitions';

export function register(program: Command): void {
  program
    .command('get')
    .description('list the stored agents or providers, or print one as YAML')
    .argument('<kind>', 'agents or providers')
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
          print(command, all, () =>
            all.length > 0
              ? renderDefinitionList(all, colorsFor(process.stdout))
              : `No ${kind}s yet. Add one with \`countersign init\` or \`countersign apply FILE\`.`,
          );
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
            `There is no ${kind} "${name}". ${guess}List them with: countersign get ${kind}s`,
          );
        }
        print(command, found, () => visibleText(stringify(found)));
      },
    );
}
