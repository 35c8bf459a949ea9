import type { Definition } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, lines, table } from './layout';

/** Each definition, and under it the fields that go and come. */
export function renderChanges(
  changes: DefinitionChange[],
  dryRun: boolean,
  colors: Colors,
): string {
  return lines(
    ...changes.flatMap(({ kind, project, name, change, before, after }) => {
      const where = project === DEFAULT_PROJECT ? '' : ` in ${project}`;
      const verb = dryRun && change !== 'unchanged' ? `would be ${change}` : change;
      const heading = `${exact(`${kind} ${name}${where}`)} ${verb}`;
      if (change === 'unchanged') return [colors.dim(heading)];
      return [colors.bold(heading), ...fieldDiff(fieldsOf(before), fieldsOf(after), colors)];
    }),
  );
}

function fieldDiff(
  before: Map<string, string>,
  after: Map<string, string>,
  colors: Colors,
): string[] {
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((field) => {
    const [old, now] = [before.get(field), after.get(field)];
    if (old === now) return [];
    return [
      ...(old === undefined ? [] : [colors.red(exact(`  - ${field}: ${old}`))]),
      ...(now === undefined ? [] : [colors.green(exact(`  + ${field}: ${now}`))]),
    ];
  });
}

function fieldsOf(definition: Definition | null): Map<string, string> {
  if (!definition) return new Map();
  const { kind, version, project, name, ...rest } = definition;
  return new Map(Object.entries(rest).flatMap(([field, value]) => leaves(field, value)));
}

function leaves(path: string, value: unknown): [string, string][] {
  if (Array.isArray(value)) return value.length > 0 ? [[path, JSON.stringify(value)]] : [];
  if (typeof value !== 'object' || value === null) return [[path, String(value)]];
  return Object.entries(value).flatMap(([field, inner]) => leaves(`${path}.${field}`, inner));
}

export function renderDefinitionList(definitions: Definition[], colors: Colors): string {
  const titles =
    definitions[0]?.kind === 'provider'
      ? ['NAME', 'API', 'KEY', 'URL']
      : ['NAME', 'ADAPTER', 'MODEL', 'RUNS'];
  const rows = definitions.map((definition) =>
    cellsOf(definition).map((cell) => visibleLine(cell, 100)),
  );
  return table([titles.map(colors.dim), ...rows]);
}

function cellsOf(definition: Definition): string[] {
  if (definition.kind === 'provider') {
    const { name, api, key, url } = definition;
    return [name, api, key ? ('env' in key ? `$${key.env}` : key.file) : '-', url ?? '-'];
  }
  const { name, adapter, provider, model, login, profile, command } = definition;
  const words = command?.map((word) => (/\s|^$/.test(word) ? `'${word}'` : word));
  const source = [login ? 'own login' : provider, model].filter(Boolean).join('/');
  return [name, adapter, source || '-', profile ?? words?.join(' ') ?? '-'];
}
