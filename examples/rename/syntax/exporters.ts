import type { NodePath } from '@babel/traverse';
import { isExportsObject, isWholeExport, type Module } from './modules';
import { findReferences, type Subject } from './references';
import type { Resolve } from './resolve';

/** Follows a declaration through exports and re-exports, until no more files hand it on. */
export function traceSubject(
  name: string,
  home: string,
  modules: Module[],
  resolve: Resolve,
): Subject {
  const subject: Subject = { name, home, named: new Set(), whole: new Set(), resolve };
  // A round that finds nothing is the last, so there are at most two for each file.
  for (let known = -1; known < subject.named.size + subject.whole.size; ) {
    known = subject.named.size + subject.whole.size;
    for (const module of modules) noteExports(module, subject);
  }
  return subject;
}

function noteExports(module: Module, subject: Subject): void {
  for (const reference of findReferences(module, subject)) {
    if (isNamedExport(reference)) subject.named.add(module.path);
    if (isDefaultExport(reference)) subject.whole.add(module.path);
  }
  for (const { node, parentPath } of module.specifiers) {
    const source = subject.resolve(module.path, node.value) ?? '';
    const spread = parentPath.parentPath?.isSpreadElement() && parentPath.parentPath.parentPath;
    const passesNames = parentPath.isExportAllDeclaration() || isWholeExport(spread || parentPath);
    if (passesNames && subject.named.has(source)) subject.named.add(module.path);
    if (isWholeExport(parentPath) && subject.whole.has(source)) subject.whole.add(module.path);
  }
}

export function isNamedExport(reference: NodePath): boolean {
  const { key, parentPath: parent } = reference;
  if (key === 'exported') return true;
  if (key === 'property') return isExportsObject(reference.getSibling('object'));
  if (key === 'key') return !!parent?.parentPath && isWholeExport(parent.parentPath);
  const declaration = parent?.isVariableDeclarator() ? parent.parentPath : parent;
  return key === 'id' && !!declaration?.parentPath?.isExportNamedDeclaration();
}

function isDefaultExport(reference: NodePath): boolean {
  const { key, parentPath: parent } = reference;
  if (parent?.isExportSpecifier()) return parent.get('exported').isIdentifier({ name: 'default' });
  const value = key === 'id' && parent ? parent : reference;
  const holder = value.parent.type;
  return (
    holder === 'ExportDefaultDeclaration' || holder === 'TSExportAssignment' || isWholeExport(value)
  );
}
