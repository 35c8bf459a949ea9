import type { NodePath } from '@babel/traverse';
import type { Names } from '../turn';
import { isNamedExport } from './exporters';
import { parseModule } from './modules';

/** The renamed file with the old name exported too; `null` if it does not export the new one. */
export function withAlias(path: string, text: string, names: Names): string | null {
  const exported = parseModule(path, text, names.to).mentions.find(isNamedExport);
  if (!exported) return null;
  const added = ['', `/** @deprecated Use ${names.to}. */`, aliasOf(exported, text, names), ''];
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return text.trimEnd() + newline + added.join(newline);
}

function aliasOf(exported: NodePath, text: string, { from, to }: Names): string {
  const statement = exported.findParent((above) => above.isExportNamedDeclaration())?.node;
  if (statement?.type !== 'ExportNamedDeclaration') {
    return `module.exports.${from} = module.exports.${to};`;
  }
  const specifier = exported.parent.type === 'ExportSpecifier' ? exported.parent : null;
  const isType = [statement, specifier].some((node) => node?.exportKind === 'type');
  const { source } = statement;
  const origin = source ? ` from ${text.slice(source.start ?? 0, source.end ?? 0)}` : '';
  return `export ${isType ? 'type ' : ''}{ ${specifier?.local.name ?? to} as ${from} }${origin};`;
}
