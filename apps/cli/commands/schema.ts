import { jsonSchemaOf, Kind, schemas, unknownKind } from '@countersign/activities/documents/kinds';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { z } from 'zod';
import { singular } from '../files/definition-kind';
import { jsonText, print } from '../output';

export function register(program: Command): void {
  program
    .command('schema')
    .description('print the JSON Schema of the files, for your editor')
    .argument('[kind]', `${Kind.options.join(', ')}; left out, any of them`)
    .action((word: string | undefined, _options: unknown, command: Command) => {
      const schema = jsonSchemaOf(
        word === undefined ? z.union(Object.values(schemas)) : schemas[kindOf(word)],
      );
      print(command, schema, () => jsonText(schema));
    });
}

function kindOf(word: string): Kind {
  const kind = Kind.safeParse(singular(word));
  if (kind.success) return kind.data;
  throw new CountersignError('invalid', `${unknownKind(singular(word))}.`);
}
