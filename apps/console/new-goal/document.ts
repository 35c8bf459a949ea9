import { JsonObject } from '@countersign/workflows/protocol/capability';
import { isNode, LineCounter, parseDocument } from 'yaml';

// The form and the YAML view edit one document, so a field that has no input survives the form.

export type Json = JsonObject[string];

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `field` is a path such as `budget.usd`. */
export function valueAt(document: JsonObject, field: string): Json | undefined {
  return field
    .split('.')
    .reduce<Json | undefined>(
      (outer, step) => (isObject(outer) ? outer[step] : undefined),
      document,
    );
}

export function textIn(value: Json | undefined): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}

export function listAt(document: JsonObject, field: string): Json[] {
  const value = valueAt(document, field) ?? [];
  return Array.isArray(value) ? value : [value];
}

export function withValue(document: JsonObject, field: string, value: Json): JsonObject {
  const [step = '', ...rest] = field.split('.');
  if (rest.length === 0) return { ...document, [step]: value };
  const inner = document[step];
  return { ...document, [step]: withValue(isObject(inner) ? inner : {}, rest.join('.'), value) };
}

/** `undefined` if nothing is left of it. */
export function withoutBlanks(value: Json): Json | undefined {
  if (typeof value === 'string') return value.trim() === '' ? undefined : value;
  if (Array.isArray(value)) {
    const items = value.map(withoutBlanks).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isObject(value)) return value ?? undefined;
  const kept: JsonObject = {};
  for (const [name, inner] of Object.entries(value)) {
    const left = withoutBlanks(inner);
    if (left !== undefined) kept[name] = left;
  }
  return Object.keys(kept).length > 0 ? kept : undefined;
}

const numbers = ['budget.usd', 'repairs'];
const words = ['workspace.git', 'workspace.ref', 'budget.time', 'deadline', 'domain'];
const listsOfWords = ['workspace.network', 'workspace.write', 'capabilities', 'connections'];

/** What was typed, as a person would have written it in a file. */
export function tidied(typed: JsonObject): JsonObject {
  let document = typed;
  for (const field of [...numbers, ...words, ...listsOfWords]) {
    const value = valueAt(document, field);
    if (value !== undefined) document = withValue(document, field, meant(field, value));
  }
  const kept: JsonObject = {};
  for (const [name, value] of Object.entries(document)) {
    // An empty `arena` asks for Fit's, and a step's inputs are not the form's to judge.
    const left = name === 'adopt' ? value : withoutBlanks(value);
    if (left !== undefined) kept[name] = left;
    else if (name === 'arena' && isObject(value)) kept[name] = {};
  }
  return kept;
}

function meant(field: string, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => meant(field, item));
  if (typeof value !== 'string') return value;
  const digits = /^\$?(\d+\.?\d*|\.\d+)$/.exec(value.trim())?.[1];
  return digits && numbers.includes(field) ? Number(digits) : value.trim();
}

/** `null` unless the text is one set of fields. */
export function documentIn(yaml: string): JsonObject | null {
  const parsed = parseDocument(yaml, { merge: true });
  if (parsed.errors.length > 0) return null;
  try {
    return JsonObject.safeParse(parsed.toJS() ?? {}).data ?? null;
  } catch {
    // An alias that leads nowhere. The service's reading says which.
    return null;
  }
}

/** The line of a field such as `done.checks[0].run`, or of the nearest one around it. */
export function lineOf(yaml: string, field: string): number | null {
  const lineCounter = new LineCounter();
  const parsed = parseDocument(yaml, { lineCounter });
  for (const path = field.split(/[.[\]]+/).filter(Boolean); path.length > 0; path.pop()) {
    const node = parsed.getIn(path, true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
  }
  return null;
}
