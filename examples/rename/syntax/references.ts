import type { NodePath } from '@babel/traverse';
import type { Node } from '@babel/types';
import { isDeclaration, isExportsObject, isLoad, isWholeExport, type Module } from './modules';
import type { Resolve } from './resolve';

/** One declaration, and the files that hand it on. */
export interface Subject {
  name: string;
  /** The file that declares it. */
  home: string;
  /** Files that export it under its name, and those that export it as their default. */
  named: Set<string>;
  whole: Set<string>;
  resolve: Resolve;
}

/** A subject, as seen from one file. */
interface View extends Subject {
  file: string;
  /** The name, wherever this file declares it at its top level. */
  declarations: Node[];
}

/** The identifiers in a module that stand for the subject. */
export function findReferences(module: Module, subject: Subject): NodePath[] {
  const declarations = module.mentions.filter(isDeclaration).map(({ node }) => node);
  const view = { ...subject, file: module.path, declarations };
  return module.mentions.filter((mention) => standsFor(mention, view));
}

function standsFor(mention: NodePath, view: View): boolean {
  const { key, parentPath: parent } = mention;
  if (!parent) return false;
  if (parent.isImportSpecifier() && key === 'imported') return loads(parent, 'named', view);
  if (parent.isExportSpecifier()) return exportsSubject(parent.get('local'), view);
  if (parent.isTSImportType()) return loads(parent, 'named', view);
  if (parent.isTSQualifiedName() && key === 'right') return isProvider(parent.get('left'), view);
  if ('computed' in parent.node && parent.node.computed) return isBound(mention, view);
  if (key === 'property') return isMemberOfProvider(mention.getSibling('object'), view);
  if (key === 'key') return parent.isObjectProperty() && isExportKey(parent, view);
  const otherName =
    key === 'label' || parent.isJSXAttribute() || parent.isExportNamespaceSpecifier();
  return !otherName && !(parent.isTSEnumMember() && key === 'id') && isBound(mention, view);
}

function exportsSubject(local: NodePath, view: View): boolean {
  const passedOn = specifierOf(local.parentPath) !== undefined;
  if (local.isIdentifier({ name: 'default' })) return loads(local.parentPath, 'whole', view);
  if (!local.isIdentifier({ name: view.name })) return false;
  return passedOn ? loads(local.parentPath, 'named', view) : isBound(local, view);
}

function isMemberOfProvider(object: NodePath, view: View): boolean {
  if (!isExportsObject(object)) return isProvider(object, view);
  return view.file === view.home || isBound(object, view);
}

/** The key in `const { Name } = require(…)`, or in `module.exports = { Name }`. */
function isExportKey(property: NodePath, view: View): boolean {
  const object = property.parentPath;
  if (!object) return false;
  if (isWholeExport(object)) return isBound(property, view);
  return object.key === 'id' && isProvider(object.getSibling('init'), view);
}

/** Whether the name, in this scope, is the subject and not something that shadows it. */
function isBound(place: NodePath, view: View): boolean {
  if (place.findParent(({ node }) => hasTypeParameter(node, view.name))) return false;
  const binding = place.scope.getBinding(view.name);
  // Babel keeps no binding for a type, an interface or an enum.
  if (!binding) return view.file === view.home;
  const declaration = binding.path;
  if (declaration.isImportSpecifier()) {
    const imported = declaration.get('imported');
    if (imported.isIdentifier({ name: 'default' })) return loads(declaration, 'whole', view);
    return imported.isIdentifier({ name: view.name }) && loads(declaration, 'named', view);
  }
  if (declaration.isImportDefaultSpecifier() || declaration.isTSImportEqualsDeclaration()) {
    return loads(declaration, 'whole', view);
  }
  if (view.file === view.home && view.declarations.includes(binding.identifier)) return true;
  if (!declaration.isVariableDeclarator()) return false;
  const id = declaration.get('id');
  return isTakenFromProvider(id, id.getSibling('init'), view);
}

function isTakenFromProvider(id: NodePath, value: NodePath, view: View): boolean {
  const isName = (node: Node): boolean => node.type === 'Identifier' && node.name === view.name;
  if (id.isObjectPattern()) {
    const taken = id.node.properties.some((one) => 'key' in one && isName(one.key));
    return taken && isProvider(value, view);
  }
  if (!value.isMemberExpression()) return loads(value, 'whole', view);
  return isName(value.node.property) && isProvider(value.get('object'), view);
}

function hasTypeParameter(node: Node, name: string): boolean {
  const list: Node | null | undefined = 'typeParameters' in node ? node.typeParameters : null;
  return (
    list?.type === 'TSTypeParameterDeclaration' && list.params.some((one) => one.name === name)
  );
}

/** Whether an expression is a module that exports the subject by name, or a variable for one. */
function isProvider(place: NodePath, view: View): boolean {
  const { node } = place;
  if (node?.type !== 'Identifier' && node?.type !== 'JSXIdentifier') {
    return loads(place, 'named', view);
  }
  const declaration = place.scope.getBinding(node.name)?.path;
  if (declaration?.isVariableDeclarator()) {
    const id = declaration.get('id');
    return id.isIdentifier() && loads(id.getSibling('init'), 'named', view);
  }
  return !!declaration && !declaration.isImportSpecifier() && loads(declaration, 'named', view);
}

function loads(place: NodePath | null, how: 'named' | 'whole', view: View): boolean {
  const specifier = specifierOf(place);
  const file = specifier === undefined ? undefined : view.resolve(view.file, specifier);
  return file !== undefined && view[how].has(file);
}

/** The module that an import, a re-export or a `require` names. */
function specifierOf(place: NodePath | null): string | undefined {
  if (!place?.node) return undefined;
  if (place.isAwaitExpression()) return specifierOf(place.get('argument'));
  const { node, parent } = place;
  let source: Node | null | undefined;
  if (node.type === 'CallExpression' && isLoad(place)) source = node.arguments[0];
  else if (node.type === 'TSImportType') source = node.argument;
  else if (node.type.endsWith('Specifier') && 'source' in parent) source = parent.source;
  else if ('moduleReference' in node && 'expression' in node.moduleReference) {
    source = node.moduleReference.expression;
  }
  return source?.type === 'StringLiteral' ? source.value : undefined;
}
