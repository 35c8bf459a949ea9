import type { ASTNode } from '@marcbachmann/cel-js';
import { callsOf, childrenOf, isLoop, pathOf } from './syntax';

// The library has no evaluation budget, so an expression's work is bounded before it starts.

const MOST_STEPS = 5_000_000;
const MOST_MAPS = 2;
/** What a list is taken to hold when only running the expression would tell. */
const ASSUMED_ITEMS = 100;

export function refuseUnbounded(root: ASTNode, loopDepth: number): void {
  // With these a value can feed on itself, and double at each turn.
  if (callsOf(root, 'bind').length > 0) throw new Error('cel.bind() is not allowed. Write it out');
  if (callsOf(root, 'map').length > MOST_MAPS) {
    throw new Error(`map() may be used ${MOST_MAPS} times at most. Use all() or exists()`);
  }
  if (depthOf(root) <= loopDepth) return;
  throw new Error(
    loopDepth === 0
      ? 'macros such as all() and map() are not allowed here'
      : `macros such as all() may be nested ${loopDepth} deep at most. Split the rule`,
  );
}

export function refuseTooMuchWork(root: ASTNode, variables: object): void {
  if (stepsOf(root, variables) <= MOST_STEPS) return;
  throw new Error('its lists are too long for macros that are nested');
}

function depthOf(node: ASTNode): number {
  const depths = childrenOf(node).map(depthOf);
  if (!isLoop(node)) return Math.max(0, ...depths);
  const [list = 0, ...body] = depths;
  return Math.max(list, 1 + Math.max(0, ...body));
}

function stepsOf(node: ASTNode, variables: object): number {
  const steps = childrenOf(node).map((child) => stepsOf(child, variables));
  const total = steps.reduce((sum, each) => sum + each, 0);
  if (node.op === 'in') return total + Math.ceil(itemsOf(node.args[1], variables) / 20);
  if (node.op !== 'rcall' || !isLoop(node)) return total;
  const [list = 0] = steps;
  return list + itemsOf(node.args[1], variables) * (1 + total - list);
}

function itemsOf(node: ASTNode, variables: object): number {
  if (node.op === 'list') return node.args.length;
  if (node.op === 'rcall' && isLoop(node)) return itemsOf(node.args[1], variables);
  const value = pathOf(node)?.reduce<unknown>(
    (outer, name) => (outer instanceof Object ? Reflect.get(outer, name) : undefined),
    variables,
  );
  if (Array.isArray(value)) return value.length;
  const inner = childrenOf(node).reduce((sum, child) => sum + itemsOf(child, variables), 0);
  return node.op === 'rcall' ? Math.max(inner, ASSUMED_ITEMS) : inner;
}
