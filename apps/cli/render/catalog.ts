import type { DraftStep, JsonObject } from '@countersign/workflows/protocol/capability';
import type { CapabilityView, CatalogRow } from '@countersign/workflows/protocol/search';
import { conditionsOf, guaranteesOf } from '@countersign/workflows/rules/capability-words';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, indent, lines, type Part, paragraphs, quote, section, table } from './layout';

export function renderHits(hits: CatalogRow[], colors: Colors): string {
  if (hits.length === 0) return 'Nothing fits. Try other words, or: countersign catalog list';
  return paragraphs(
    ...hits.map((hit) =>
      lines(
        `${colors.bold(exact(hit.id))}  ${colors.dim(effectOf(hit))}`,
        quote(hit.summary, colors),
        hit.neededBy && `  ${exact(hit.neededBy)} needs its output.`,
        indent(cautions(hit, colors)),
      ),
    ),
  );
}

export function renderBatch(queries: string[], answers: CatalogRow[][], colors: Colors): string {
  if (queries.length === 0) return 'The file holds no query.';
  return paragraphs(
    ...queries.map((query, index) => {
      const hits = answers[index] ?? [];
      const found = hits.length > 0 ? renderRows(hits, colors) : 'Nothing fits.';
      return lines(colors.bold(visibleLine(query, 100)), indent(found));
    }),
  );
}

export function renderRows(rows: CatalogRow[], colors: Colors): string {
  return table(
    rows.map((row) => [
      exact(row.id),
      effectOf(row),
      stateOf(row, colors),
      colors.dim(visibleLine(row.summary, 70)),
    ]),
  );
}

export function renderCapability(view: CapabilityView, colors: Colors): string {
  const { id, major, profile, input, output, examples, macro } = view;
  const listed = (title: string, items: string[]): Part =>
    section(title, indent(lines(...items.map(exact))), colors);
  return paragraphs(
    lines(
      colors.bold(`${exact(id)}@${major}`),
      quote(profile.summary, colors),
      cautions(view, colors),
    ),
    listed('What is enforced', guaranteesOf(view)),
    listed('It needs', conditionsOf(view)),
    section('Input', renderFields(input, colors), colors),
    section('Output', renderFields(output, colors), colors),
    listed('Steps', (macro ?? []).map(stepLine)),
    listed(
      'Example inputs',
      examples.map((example) => JSON.stringify(example)),
    ),
    listed('Example requests', profile.examples.slice(0, 10)),
  );
}

function renderFields(schema: JsonObject, colors: Colors): string {
  const rows = fieldsOf(schema).map(({ path, type, required, description, meaning, notes }) => [
    exact(path),
    exact(meaning ? `${type} (${meaning})` : type),
    required ? 'required' : '',
    colors.dim(visibleLine([description, ...notes].filter(Boolean).join('; '))),
  ]);
  return indent(table(rows));
}

function stepLine({ id, capability, input }: DraftStep, index: number): string {
  return `${index + 1}. ${id ? `${id}: ` : ''}${capability} ${JSON.stringify(input)}`;
}

function cautions({ unmet, deprecated }: CatalogRow | CapabilityView, colors: Colors): string {
  return lines(
    unmet && `${colors.yellow('Cannot run now.')} ${unmet}`,
    deprecated && `${colors.yellow('Deprecated:')} ${exact(deprecated)}`,
  );
}

function effectOf({ readOnly, destructive }: CatalogRow): string {
  if (readOnly) return 'reads';
  return destructive ? 'writes, may destroy' : 'writes';
}

function stateOf({ applicable, deprecated }: CatalogRow, colors: Colors): string {
  if (!applicable) return colors.yellow('cannot run now');
  return deprecated ? colors.yellow('deprecated') : 'ready';
}
