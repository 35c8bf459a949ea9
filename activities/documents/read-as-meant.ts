import { isMap, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import { readTime } from '../sources/records/read-time';
import { fieldsOf, type JsonSchema, schemaAt } from './kinds';

/** Not 1,500, which may as well be a thousand and a half. */
const decimalComma = /^-?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))$/;

/** Respells, in place, what people type and the schema leaves in no doubt. */
export function readAsMeant(node: unknown, schema: JsonSchema | undefined): void {
  if (!schema) return;
  if (isMap(node)) {
    respellFields(node, fieldsOf(schema));
    for (const { key, value } of node.items) readAsMeant(value, schemaAt(schema, [String(key)]));
  } else if (isSeq(node)) {
    for (const item of node.items) readAsMeant(item, schemaAt(schema, [0]));
  } else if (isScalar(node) && node.value !== null) {
    node.value = meantValue(node, formsOf(schema));
  }
}

/** A field that is there in two spellings is left for the schema to refuse. */
function respellFields(map: YAMLMap, fields: string[]): void {
  for (const { key } of map.items) {
    if (!isScalar(key)) continue;
    const field = inAnyCase(String(key.value), fields);
    if (field && !map.has(field)) key.value = field;
  }
}

function meantValue({ value, source }: Scalar, forms: JsonSchema[]): unknown {
  const takes = (type: string): boolean =>
    forms.some((form) => [form.type].flat().some((each) => each === type));
  if (typeof value !== 'string') {
    // Where text is wanted, `1.10`, `0012e45` and `true` stay as they were typed. A Playbook's
    // input may be a number, where that loses nothing.
    const isWhole = takes(typeof value) && String(value) === source;
    return takes('string') && !isWhole ? (source ?? value) : value;
  }
  if (forms.some(({ format }) => format === 'date')) return dateOf(value) ?? value;
  const choices = forms.flatMap((form) => form.enum ?? form.const ?? []).map(String);
  const isFreeText = forms.some((form) => form.type === 'string' && !form.enum && !form.const);
  if (isFreeText) return value;
  if (takes('number') && decimalComma.test(value)) return Number(value.replace(',', '.'));
  return inAnyCase(value, choices) ?? value;
}

function dateOf(text: string): string | undefined {
  const time = readTime(text, undefined);
  if ('code' in time || time.hasClock) return undefined;
  return new Date(time.wallMs).toISOString().slice(0, 10);
}

function formsOf(schema: JsonSchema): JsonSchema[] {
  return [schema, ...(schema.anyOf ?? []).flatMap(formsOf)];
}

function inAnyCase(word: string, names: string[]): string | undefined {
  return names.includes(word)
    ? word
    : names.find((name) => name.toLowerCase() === word.toLowerCase());
}
