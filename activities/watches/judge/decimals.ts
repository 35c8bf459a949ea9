import { type ASTNode, parse } from '@marcbachmann/cel-js';
import { childrenOf } from '../../expressions/syntax';
import { compileRule } from './compile';

/**
 * A dimension with its whole numbers as decimals, where CEL would refuse `a ? 1 : 0.5` and make 0 of
 * `size(list) / 4`. It stays as written if it needs them whole.
 */
export function withDecimals(source: string): string {
  try {
    const widened = wholeNumbersIn(parse(source).ast)
      .sort((a, b) => b.end - a.end)
      .reduce((text, { end }) => `${text.slice(0, end)}.0${text.slice(end)}`, source);
    compileRule(widened);
    return widened;
  } catch {
    return source;
  }
}

/** Those that are a branch, a map's value or a side of a division. An index stays whole. */
function wholeNumbersIn(node: ASTNode): ASTNode[] {
  if (node.op === '[]') return wholeNumbersIn(node.args[0]);
  const own = node.op === 'map' ? node.args.map(([, value]) => value) : childrenOf(node);
  const isWhole = ({ op, args }: ASTNode): boolean => op === 'value' && typeof args === 'bigint';
  return [
    ...(['map', '?:', '/'].includes(node.op) ? own.filter(isWhole) : []),
    ...childrenOf(node).flatMap(wholeNumbersIn),
  ];
}
