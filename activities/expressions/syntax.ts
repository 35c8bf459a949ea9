import type { ASTNode } from '@marcbachmann/cel-js';

// Reading a parsed CEL expression.

const loops = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);

export type MethodCall = Extract<ASTNode, { op: 'rcall' }>;

export function isLoop(node: ASTNode): boolean {
  return node.op === 'rcall' && loops.has(node.args[0]);
}

export function childrenOf(node: ASTNode): ASTNode[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return [];
    case '.':
    case '.?':
      return [node.args[0]];
    case 'call':
      return node.args[1];
    case 'rcall':
      return [node.args[1], ...node.args[2]];
    case 'map':
      return node.args.flat();
    case '!_':
    case '-_':
      return [node.args];
    default:
      return node.args;
  }
}

export function nodesOf(node: ASTNode): ASTNode[] {
  return [node, ...childrenOf(node).flatMap(nodesOf)];
}

export function callsOf(root: ASTNode, method: string): MethodCall[] {
  return nodesOf(root).flatMap((node) =>
    node.op === 'rcall' && node.args[0] === method ? [node] : [],
  );
}

/** `goal.requester.email` as its three names; `null` for anything but a variable or its field. */
export function pathOf(node: ASTNode): string[] | null {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.') return null;
  const outer = pathOf(node.args[0]);
  return outer && [...outer, node.args[1]];
}

export function textOf(node: ASTNode | undefined): string | null {
  return node?.op === 'value' && typeof node.args === 'string' ? node.args : null;
}
