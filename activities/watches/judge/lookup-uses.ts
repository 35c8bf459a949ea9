import type { ASTNode } from '@marcbachmann/cel-js';
import {
  childrenOf,
  isLoop,
  type MethodCall,
  nodesOf,
  pathOf,
  textOf,
} from '../../expressions/syntax';

/** One place at which a rule reads a lookup. */
export interface LookupUse {
  name: string;
  node: ASTNode;
  /** Whether it is read again for each item of a list. */
  nested: boolean;
  /** Set if only the rows whose `key` equals `probe` can make a difference. */
  join: Join | null;
}

export interface Join {
  row: string;
  key: ASTNode;
  probe: ASTNode;
  /** Whether one such row settles it. */
  isAll: boolean;
}

export function lookupUsesOf(root: ASTNode): LookupUse[] {
  const joins = new Map(nodesOf(root).flatMap(joinsAt));
  const visit = (node: ASTNode, nested: boolean): LookupUse[] => {
    const name = lookupAt(node);
    if (name !== null) return [{ name, node, nested, join: joins.get(node) ?? null }];
    return childrenOf(node).flatMap((child, index) =>
      visit(child, nested || (isLoop(node) && index > 0)),
    );
  };
  return visit(root, false);
}

/** `lookups.NAME`, or `lookups["NAME"]` for a name with a dash. */
export function lookupAt(node: ASTNode): string | null {
  if (node.op !== '.' && node.op !== '[]') return null;
  if (pathOf(node.args[0])?.join() !== 'lookups') return null;
  return node.op === '.' ? node.args[1] : textOf(node.args[1]);
}

/** `L.exists(i, K == P && …)` and its kin, `L.all(i, K != P || …)`, and `P in L.map(i, K)`. */
function joinsAt(node: ASTNode): [ASTNode, Join][] {
  if (node.op === 'in') {
    const [probe, list] = node.args;
    const loop = list.op === 'rcall' && list.args[0] === 'map' ? partsOf(list) : null;
    const join = loop && joinOf(loop.row, loop.body, probe, true);
    return loop && join ? [[loop.list, join]] : [];
  }
  const loop = node.op === 'rcall' && node.args[0] !== 'map' ? partsOf(node) : null;
  if (!loop) return [];
  const terms = termsOf(loop.body, loop.method === 'all' ? '||' : '&&');
  const isAll = terms.length === 1 && ['all', 'exists'].includes(loop.method);
  const [join] = terms.flatMap((term) => {
    if (term.op !== '==' && term.op !== '!=') return [];
    if ((term.op === '!=') !== (loop.method === 'all')) return [];
    const [a, b] = term.args;
    return joinOf(loop.row, a, b, isAll) ?? joinOf(loop.row, b, a, isAll) ?? [];
  });
  return join ? [[loop.list, join]] : [];
}

function partsOf(
  node: MethodCall,
): { method: string; list: ASTNode; row: string; body: ASTNode } | null {
  const [method, list, [row, body, ...more]] = node.args;
  if (!isLoop(node) || row?.op !== 'id' || !body || more.length > 0) return null;
  return { method, list, row: row.args, body };
}

function termsOf(node: ASTNode, op: '&&' | '||'): ASTNode[] {
  return node.op === op ? childrenOf(node).flatMap((child) => termsOf(child, op)) : [node];
}

function joinOf(row: string, key: ASTNode, probe: ASTNode, isAll: boolean): Join | null {
  const readsOnly = (node: ASTNode, name: string): boolean => {
    const nodes = nodesOf(node);
    const names = nodes.flatMap((each) => (each.op === 'id' ? each.args : []));
    return names.length > 0 && names.every((each) => each === name) && !nodes.some(isLoop);
  };
  const isJoin = row !== 'record' && readsOnly(key, row) && readsOnly(probe, 'record');
  return isJoin ? { row, key, probe, isAll } : null;
}
