import type { WatchRecord } from '@countersign/workflows/protocol/record';
import type { ASTNode } from '@marcbachmann/cel-js';
import { childrenOf, nodesOf, pathOf } from '../../expressions/syntax';

// To CEL, "yes" == true and 1 == true are false, and a red line would be missed with no word of it.

/** The fields of a row that a rule compares with true or false, and reads in no other way. */
export function flagsOf(root: ASTNode): string[] {
  const nodes = nodesOf(root);
  const mentions = nodes.flatMap(fieldAt);
  return nodes
    .filter(({ op }) => op === '==' || op === '!=')
    .map(childrenOf)
    .filter((sides) => sides.some(({ op, args }) => op === 'value' && typeof args === 'boolean'))
    .flatMap((sides) => sides.flatMap(fieldAt))
    .filter((name) => mentions.indexOf(name) === mentions.lastIndexOf(name));
}

/** Why one of these fields cannot be compared so; `null` if all can. */
export function misreadFlag(flags: string[], { data }: WatchRecord): string | null {
  const name = flags.find((each) => ['string', 'number'].includes(typeof data[each]));
  if (name === undefined) return null;
  const value = JSON.stringify(data[name]).slice(0, 40).toWellFormed();
  return `record.data.${name} is ${value}, which is neither true nor false. Compare it with what the source writes`;
}

function fieldAt(node: ASTNode): string[] {
  const [variable, part, name, ...more] = pathOf(node) ?? [];
  return variable === 'record' && part === 'data' && name && more.length === 0 ? [name] : [];
}
