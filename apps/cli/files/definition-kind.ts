import { unknownKind } from '@countersign/activities/documents/kinds';
import { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';

const elsewhere = new Map([
  ['goal', 'A Goal is not a definition. See: countersign goal --help'],
  ['gate', 'A gate is not a definition. See: countersign gate --help'],
  ['receipt', 'A Receipt is not a definition. See: countersign receipt --help'],
]);

export function singular(word: string): string {
  const lower = word.toLowerCase();
  return lower === 'settings' ? lower : lower.replace(/ies$/, 'y').replace(/(?<=ch)es$|s$/, '');
}

/** The kind that a word on the command line names, singular or plural. */
export function definitionKind(word: string): DefinitionKind {
  const name = singular(word);
  const kind = DefinitionKind.safeParse(name);
  if (kind.success) return kind.data;
  throw new CountersignError(
    'invalid',
    elsewhere.get(name) ?? `${unknownKind(name, DefinitionKind.options)}.`,
  );
}
