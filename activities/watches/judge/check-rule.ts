import { WatchRecord } from '@countersign/workflows/protocol/record';
import { type ASTNode, ParseError } from '@marcbachmann/cel-js';
import { didYouMean } from '../../documents/did-you-mean';
import { summaryOf } from '../../expressions/expression';
import { nodesOf, pathOf } from '../../expressions/syntax';
import { compileRule } from './compile';
import { lookupUsesOf } from './lookup-uses';

const recordFields = Object.keys(WatchRecord.shape).filter((name) => name !== 'line');

const gives = {
  condition: { types: ['bool', 'dyn'], words: 'true or false' },
  share: { types: ['double', 'int', 'bool', 'dyn'], words: 'a number from 0 to 1' },
};

/** What is wrong with a `where`, a dimension or a red line; `null` if nothing is. */
export function checkRule(
  source: string,
  kind: keyof typeof gives,
  lookups: string[],
): string | null {
  if (source.startsWith('${{')) return 'This is CEL already. Take away the ${{ }} around it';
  try {
    const { ast, type } = compileRule(source);
    const { types, words } = gives[kind];
    if (!types.includes(type)) return `This must come to ${words}, and it is of type ${type}`;
    return strayField(ast) ?? strayLookup(ast, lookups);
  } catch (error) {
    return explainMistake(error, lookups.length > 0 ? 'record and lookups' : 'record');
  }
}

export function explainMistake(error: unknown, variables: string): string {
  const why = summaryOf(error);
  if (error instanceof ParseError && error.code !== 'limit_exceeded') {
    return `This is not CEL: ${why}, at character ${(error.range?.start ?? 0) + 1}. Compare with ==, join with && and ||, and put text in quotes`;
  }
  return /^Unknown variable/.test(why)
    ? `${why}. It may use ${variables}, and the row is record.data`
    : why;
}

export function strayField(ast: ASTNode): string | null {
  const [, field] =
    nodesOf(ast)
      .map(pathOf)
      .find((path) => path?.[0] === 'record' && path[1] && !recordFields.includes(path[1])) ?? [];
  if (!field) return null;
  const guess = didYouMean(field, recordFields) || `A row's own field is record.data.${field}. `;
  return `A record has no field "${field}". ${guess}Its fields are ${recordFields.join(', ')}`;
}

function strayLookup(ast: ASTNode, lookups: string[]): string | null {
  const uses = lookupUsesOf(ast);
  const mentions = nodesOf(ast).filter((node) => node.op === 'id' && node.args === 'lookups');
  if (mentions.length > uses.length) return 'Name the lookup: lookups.NAME, or lookups["NAME"]';
  const stray = uses.find(({ name }) => !lookups.includes(name));
  if (!stray) return null;
  return `There is no lookup "${stray.name}". ${didYouMean(stray.name, lookups)}Add a source of that name with \`lookup: true\``;
}
