import { isDeepStrictEqual } from 'node:util';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { Pack } from '@countersign/workflows/protocol/pack';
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
      const found = after?.kind === 'pack' ? findings(before, after, colors) : [];
      if (change === 'unchanged') return [colors.dim(heading), ...found];
      const fields = fieldDiff(fieldsOf(before), fieldsOf(after), colors);
      return [colors.bold(heading), ...fields, ...found];
    }),
  );
}

/** What was learned from a pack's server. */
function findings(before: Definition | null, { pinned, mcp }: Pack, colors: Colors): string[] {
  const old = before?.kind === 'pack' ? before : null;
  const isNew = pinned?.digest !== old?.pinned?.digest;
  if (!pinned || (!isNew && !isDeepStrictEqual(old?.mcp, mcp))) {
    return [
      '  A rule covers this server, so it was not started. Once it is approved, apply this again.',
    ];
  }
  return [
    ...(isNew ? pinned.changes : []).map((line) => exact(`  ${visibleLine(line)}`)),
    ...pinned.warnings.map((line) => colors.yellow(exact(`  Warning: ${visibleLine(line)}`))),
  ];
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
  const fields = Object.entries(rest).flatMap(([field, value]) => leaves(field, value));
  return new Map(fields.filter(([path]) => !/^pinned\.(?:changes|warnings)$/.test(path)));
}

function leaves(path: string, value: unknown): [string, string][] {
  if (Array.isArray(value)) {
    if (value.every((item) => typeof item !== 'object')) {
      return value.length > 0 ? [[path, JSON.stringify(value)]] : [];
    }
    // By name where there is one, so that a rule put first does not show all the others as changed.
    const names = value.map((item, index) => item?.name ?? index);
    const unique = new Set(names).size === names.length;
    return value.flatMap((item, index) =>
      leaves(`${path}[${unique ? names[index] : index}]`, item),
    );
  }
  if (typeof value !== 'object' || value === null) return [[path, String(value)]];
  return Object.entries(value).flatMap(([field, inner]) => leaves(`${path}.${field}`, inner));
}

/** Definitions of one kind, as a table. */
export function renderDefinitionList(definitions: Definition[], colors: Colors): string {
  const rows = definitions.map((definition) => ({
    NAME: definition.name,
    ...columnsOf(definition),
  }));
  return table([
    Object.keys(rows[0] ?? {}).map(colors.dim),
    ...rows.map((row) => Object.values(row).map((cell) => visibleLine(cell || '-', 100))),
  ]);
}

function columnsOf(definition: Definition): Record<string, string> {
  switch (definition.kind) {
    case 'provider': {
      const { api, key, url } = definition;
      return {
        API: api,
        KEY: key ? ('env' in key ? `$${key.env}` : key.file) : '',
        URL: url ?? '',
      };
    }
    case 'agent': {
      const { adapter, provider, model, login, profile, command } = definition;
      const words = command?.map((word) => (/\s|^$/.test(word) ? `'${word}'` : word));
      const source = [login ? 'own login' : provider, model].filter(Boolean).join('/');
      return { ADAPTER: adapter, MODEL: source, RUNS: profile ?? words?.join(' ') ?? '' };
    }
    case 'policy': {
      const { scope, project, rules, tests } = definition;
      return {
        GOVERNS: scope === 'organization' ? 'every project' : project,
        RULES: String(rules.length),
        TESTS: String(tests?.length ?? 0),
        GATES: [...new Set(rules.flatMap(({ gates }) => gates))].join(', '),
      };
    }
    case 'pack': {
      const { major, pinned, mcp } = definition;
      return {
        MAJOR: String(major),
        CAPABILITIES: String(pinned?.capabilities ?? 0),
        SERVER: mcp.url ?? mcp.command?.join(' ') ?? '',
      };
    }
    case 'playbook': {
      const { inputs, triggers, overlap } = definition;
      const starts = triggers.map(
        ({ cron, after }) => cron ?? (after ? `after ${after}` : 'webhook'),
      );
      return {
        INPUTS: Object.keys(inputs).join(', '),
        TRIGGERS: starts.join('; '),
        OVERLAP: overlap,
      };
    }
    case 'watch': {
      const { every, cron, sources, levels } = definition;
      return {
        EVERY: every ?? cron ?? '',
        SOURCES: sources.map(({ name }) => name).join(', '),
        LEVELS: Object.keys(levels).join(', '),
      };
    }
    default:
      return { FIELDS: [...fieldsOf(definition)].map((field) => field.join('=')).join(' ') };
  }
}
