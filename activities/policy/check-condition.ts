import { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { RuleGate } from '@countersign/workflows/protocol/verdict';
import { type ASTNode, TypeError as CelTypeError, ParseError } from '@marcbachmann/cel-js';
import { didYouMean } from '../documents/did-you-mean';
import { fieldsOf, schemaAt } from '../documents/kinds';
import { summaryOf } from '../expressions/expression';
import { isLoop, type MethodCall, nodesOf, pathOf, textOf } from '../expressions/syntax';
import { compileCondition } from './condition';
import { schemaOfGate } from './variable-types';

const methods =
  'startsWith endsWith contains matches lowerAscii split size all exists exists_one filter map'.split(
    ' ',
  );

/** What is wrong with a `when` at this kind of gate, and how to mend it; `null` if nothing is. */
export function checkCondition(when: string, gate: RuleGate): string | null {
  try {
    const { ast, type } = compileCondition(when, gate);
    if (type !== 'bool') {
      return `This must come to true or false, and it is of type ${type}. Compare it with something`;
    }
    return nodesOf(ast).reduce<string | null>((found, node) => found ?? slipIn(node, gate), null);
  } catch (error) {
    if (error instanceof ParseError && error.code !== 'limit_exceeded') {
      return `This is not CEL: ${summaryOf(error)}, at character ${(error.range?.start ?? 0) + 1}. Compare with ==, join with && and ||, and put text in plain quotes`;
    }
    if (error instanceof ParseError) return `${summaryOf(error)}. Split the rule`;
    return error instanceof CelTypeError ? explain(error, when, gate) : summaryOf(error);
  }
}

function explain(error: CelTypeError, when: string, gate: RuleGate): string {
  const { node } = error;
  const path = node && pathOf(node);
  const unknown = path && unknownName(path, gate);
  if (unknown) return unknown;
  if (node?.op === 'rcall' && !methods.some((name) => summaryOf(error).includes(`.${name}(`))) {
    const [name] = node.args;
    return `${summaryOf(error)}. ${didYouMean(name, methods)}The usual functions are ${methods.join(', ')}`;
  }
  const part = when.slice(error.range?.start, error.range?.end);
  return `The types do not fit in \`${part}\` (${summaryOf(error)}). Put text in quotes and numbers without, and search a list with \`in\` or exists()`;
}

function unknownName(path: string[], gate: RuleGate): string | null {
  const root = schemaOfGate(gate);
  const at = path.findIndex((_, index) => !schemaAt(root, path.slice(0, index + 1)));
  const name = path[at];
  if (name === undefined) return null;
  const [outer, whole] = [path.slice(0, at), path.slice(0, at + 1)];
  const known = fieldsOf(schemaAt(root, outer));
  if (known.length === 0) return null;
  const others = RuleGate.options.filter((other) => schemaAt(schemaOfGate(other), whole));
  if (others.length > 0) {
    return `The ${gate} gate has no \`${whole.join('.')}\`; only ${others.join(', ')} can see it. Take ${gate} out of \`gates\`, or use ${known.map((each) => [...outer, each].join('.')).join(', ')}`;
  }
  const guess = didYouMean(name, known);
  return at === 0
    ? `There is no variable "${name}". ${guess}The ${gate} gate has ${known.join(', ')}. If it is meant as text, put it in quotes`
    : `\`${outer.join('.')}\` has no field "${name}". ${guess}Its fields are ${known.join(', ')}`;
}

/** CEL takes a step for a map of anything, though only its `input` is. */
function unknownFieldOfItem(
  { args: [, list, [item, ...body]] }: MethodCall,
  gate: RuleGate,
): string | null {
  const path = pathOf(list);
  const known = fieldsOf(path ? schemaAt(schemaOfGate(gate), [...path, 0]) : undefined);
  if (item?.op !== 'id' || known.length === 0) return null;
  const [, stray] =
    body
      .flatMap(nodesOf)
      .map(pathOf)
      .find((used) => used?.[0] === item.args && used[1] && !known.includes(used[1])) ?? [];
  if (!stray) return null;
  return `\`${item.args}\` has no field "${stray}". ${didYouMean(stray, known)}Its fields are ${known.join(', ')}`;
}

/** Mistakes that have the right types, and would make a rule silently never match. */
function slipIn(node: ASTNode, gate: RuleGate): string | null {
  if (node.op === 'rcall' && isLoop(node)) return unknownFieldOfItem(node, gate);
  if (node.op === 'call' && node.args[0] === 'has') {
    return 'has() tells nothing here, since every field is always there. Compare the field with "" or 0, or ask of an input: "name" in step.input';
  }
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return null;
  const path = node.args.map(pathOf).find((side) => side !== null);
  if (!path) return null;
  const field = path.join('.');
  const choices =
    field === 'change.kinds'
      ? DefinitionKind.options
      : schemaAt(schemaOfGate(gate), path)?.enum?.map(String);
  const stray = node.args
    .flatMap((side) => (side.op === 'list' ? side.args : [side]))
    .map(textOf)
    .find((text) => text !== null && choices?.every((choice) => choice !== text));
  if (!choices || stray == null) return null;
  return `\`${field}\` never holds "${stray}". ${didYouMean(stray, choices)}Use ${choices.join(' or ')}`;
}
