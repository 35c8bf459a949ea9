import { builtInPacks } from '@countersign/activities/packs/built-in';
import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import { conditionsOf, guaranteesOf } from '@countersign/workflows/rules/capability-words';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';

const notice = '<!-- Generated from descriptors by `npm run docs:capabilities`. Do not edit. -->';

/** The text of each page, by its path under docs/reference. */
export function referencePages(): Map<string, string> {
  const descriptors = Object.values(builtInPacks)
    .flatMap((pack) => pack.descriptors)
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return new Map([
    ['capabilities.md', indexOf(descriptors)],
    ...descriptors.map((it): [string, string] => [`capabilities/${it.id}.md`, pageOf(it)]),
  ]);
}

function indexOf(descriptors: Descriptor[]): string {
  const rows = descriptors.map(({ id, profile, readOnly, inCheckout }) => {
    const writes = inCheckout ? 'works in the checkout' : 'writes';
    const effect = readOnly ? 'reads' : writes;
    return [`[\`${id}\`](capabilities/${id}.md)`, effect, prose(profile.summary)];
  });
  return page([
    '# Built-in capabilities',
    "Every project has these. For a [pack's](../capabilities/packs.md) capabilities, `countersign catalog show ID` and the console's Catalog give the same reference.",
    table(['Capability', 'Effect', 'Does'], rows),
  ]);
}

function pageOf(descriptor: Descriptor): string {
  const { id, major, profile, deprecated, input, output, examples, macro } = descriptor;
  return page([
    `# \`${id}\``,
    prose(profile.summary),
    `Version ${major}. One of the [built-in capabilities](../capabilities.md).`,
    deprecated ? `Deprecated: ${prose(deprecated)}` : '',
    section('What is enforced', bullets(guaranteesOf(descriptor))),
    section('It needs', bullets(conditionsOf(descriptor))),
    section('Input', fields(input) || 'It takes none.'),
    section('Steps', macro ? json(macro) : ''),
    section('Output', fields(output)),
    section('Example inputs', examples.map(json).join('\n\n')),
    section('Requests that it answers', bullets(profile.examples)),
  ]);
}

function fields(schema: JsonObject): string {
  const rows = fieldsOf(schema).map(({ path, type, required, description, meaning, notes }) => [
    `\`${path}\``,
    [meaning ? `${type} (${meaning})` : type, ...notes].join('; '),
    required ? 'yes' : 'no',
    prose(description),
  ]);
  return rows.length > 0 ? table(['Field', 'Value', 'Required', 'Meaning'], rows) : '';
}

function page(blocks: string[]): string {
  return `${[notice, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}

function section(title: string, body: string): string {
  return body && `## ${title}\n\n${body}`;
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${prose(item)}`).join('\n');
}

function json(value: unknown): string {
  return ['```json', JSON.stringify(value, null, 2), '```'].join('\n');
}

function table(heads: string[], rows: string[][]): string {
  const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
  return [heads, heads.map(() => '---'), ...rows]
    .map((row) => `| ${row.map(cell).join(' | ')} |`)
    .join('\n');
}

/** Outside code spans, Markdown would swallow `<goal id>` and `src/**`. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}
