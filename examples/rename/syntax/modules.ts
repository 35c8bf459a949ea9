import { type ParserPlugin, parse } from '@babel/parser';
import babel, { type NodePath } from '@babel/traverse';
import type { Comment, StringLiteral } from '@babel/types';

// The package is CommonJS, and bundlers differ on whether they unwrap its default export.
const exported: typeof babel & { default?: typeof babel } = babel;
const traverse = exported.default ?? exported;

/** A parsed source file, and the places in it that a rename looks at. */
export interface Module {
  path: string;
  text: string;
  /** Every identifier that is spelled like the name, whatever it stands for. */
  mentions: NodePath[];
  /** The strings that name other modules. */
  specifiers: NodePath<StringLiteral>[];
  comments: Comment[];
}

export function parseModule(path: string, text: string, name: string): Module {
  const typed = /\.[cm]?tsx?$/.test(path);
  const plugins: ParserPlugin[] = ['decorators-legacy'];
  if (typed) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }]);
  if (!typed || path.endsWith('x')) plugins.push('jsx');
  const file = parse(text, {
    sourceType: 'unambiguous',
    allowReturnOutsideFunction: true,
    errorRecovery: true,
    plugins,
  });
  const module: Module = {
    path,
    text,
    mentions: [],
    specifiers: [],
    comments: file.comments ?? [],
  };
  traverse(file, {
    enter(place) {
      if (place.isIdentifier({ name }) || place.isJSXIdentifier({ name })) {
        module.mentions.push(place);
      }
    },
    StringLiteral(place) {
      const { parentPath, key } = place;
      const inType = parentPath.isTSImportType() || parentPath.isTSExternalModuleReference();
      if (key === 'source' || inType || isLoad(parentPath)) module.specifiers.push(place);
    },
  });
  return module;
}

/** `require(…)` or `import(…)`. */
export function isLoad({ node }: NodePath): boolean {
  if (node.type !== 'CallExpression') return false;
  const { callee } = node;
  return callee.type === 'Import' || (callee.type === 'Identifier' && callee.name === 'require');
}

/** `exports` or `module.exports`. */
export function isExportsObject(place: NodePath): boolean {
  return place.matchesPattern('module.exports') || place.isIdentifier({ name: 'exports' });
}

/** Whether the expression is the right side of `module.exports = …`. */
export function isWholeExport({ key, parentPath }: NodePath): boolean {
  if (key !== 'right' || !parentPath?.isAssignmentExpression()) return false;
  return parentPath.get('left').matchesPattern('module.exports');
}

/** Whether the identifier is the name in a declaration at the top of its file. */
export function isDeclaration({ key, parentPath }: NodePath): boolean {
  if (key !== 'id' || !parentPath || parentPath.isTSEnumMember()) return false;
  const above = parentPath.getStatementParent()?.parentPath;
  if (!above?.isProgram() && !above?.isExportDeclaration()) return false;
  if (!parentPath.isVariableDeclarator()) return !parentPath.isTSImportEqualsDeclaration();
  const value = parentPath.get('init');
  const source = value.isMemberExpression() ? value.get('object') : value;
  return !(source.isCallExpression() && isLoad(source));
}
