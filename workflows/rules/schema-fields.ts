import type { JsonObject } from '../protocol/capability';
import { isObject, type Json } from './references';

/** One row of the table that explains a JSON Schema. */
export interface SchemaField {
  /** Such as `files[].path`. */
  path: string;
  type: string;
  /** It, and all that it lies in. */
  required: boolean;
  description: string;
  /** Its `x-type`. */
  meaning: string | null;
  /** Its unit, choices, bounds and default, in words. */
  notes: string[];
}

const DEEPEST = 5;

/** The named values in an object's schema, each followed by those within it. */
export function fieldsOf(schema: JsonObject): SchemaField[] {
  const resolve = (node: Json | undefined): JsonObject => {
    const own = objectOf(node);
    const [, section = '', name = ''] =
      /^#\/(\$defs|definitions)\/(.+)$/.exec(textOf(own.$ref)) ?? [];
    return { ...objectOf(objectOf(schema[section])[name]), ...own };
  };
  // Breadth is bounded too, since a schema that refers to itself grows with each level.
  let room = 500;
  const within = (
    parent: JsonObject,
    prefix: string,
    needed: boolean,
    depth: number,
  ): SchemaField[] =>
    Object.entries(objectOf(parent.properties)).flatMap(([name, child]) => {
      if (depth > DEEPEST || room-- <= 0) return [];
      const node = resolve(child);
      const items = resolve(node.items);
      const path = `${prefix}${name}`;
      const required = needed && listOf(parent.required).includes(name);
      return [
        {
          path,
          type: typeOf(node, items),
          required,
          description: textOf(node.description),
          meaning: textOf(node['x-type']) || textOf(items['x-type']) || null,
          notes: notesOf(node, items),
        },
        ...within(node, `${path}.`, required, depth + 1),
        ...within(items, `${path}[].`, required, depth + 1),
      ];
    });
  return within(resolve(schema), '', true, 1);
}

function typeOf(node: JsonObject, items: JsonObject): string {
  if (node.type === 'array' && textOf(items.type)) return `list of ${textOf(items.type)}`;
  const alternatives = listOf(node.anyOf ?? node.oneOf).map((each) => objectOf(each).type);
  const names = [node.type, ...alternatives].flat().map(textOf).filter(Boolean);
  return [...new Set(names)].join(' or ') || 'any';
}

function notesOf(node: JsonObject, items: JsonObject): string[] {
  const choices = listOf(node.enum ?? items.enum).map((choice) => JSON.stringify(choice));
  const unit = textOf(node['x-unit'] ?? items['x-unit']);
  const bound = (words: string, value: Json | undefined): string | false =>
    typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER && `${words} ${value}`;
  return [
    unit && `in ${unit}`,
    choices.length > 0 && `one of ${choices.join(', ')}`,
    bound('at least', node.minimum),
    bound('above', node.exclusiveMinimum),
    bound('at most', node.maximum),
    bound('below', node.exclusiveMaximum),
    node.default !== undefined && `by default ${JSON.stringify(node.default)}`,
  ].filter((note): note is string => Boolean(note));
}

function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}
