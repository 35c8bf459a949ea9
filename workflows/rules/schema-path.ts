import type { JsonObject } from '../protocol/capability';
import { isObject, type Json, type Path, valueAt } from './references';

// A schema that refers to itself must not be followed for ever.
const mostHops = 8;
const mostParts = 200;

/** The schemas that the value at `path` may have; none if it can have no such place. `{}` is any. */
export function schemasAt(root: JsonObject, path: Path): JsonObject[] {
  return path.reduce<JsonObject[]>(
    (schemas, key) =>
      alternativesOf(
        root,
        schemas.flatMap((schema) => childOf(schema, key)),
      ),
    alternativesOf(root, [root]),
  );
}

function alternativesOf(root: JsonObject, schemas: JsonObject[]): JsonObject[] {
  let found = schemas;
  for (let hop = 0; hop < mostHops; hop += 1) {
    found = found.flatMap((schema) => unfold(root, schema)).slice(0, mostParts);
  }
  return found;
}

function unfold(root: JsonObject, schema: JsonObject): JsonObject[] {
  const { $ref, ...besideReference } = schema;
  if (typeof $ref === 'string') {
    return [merged(valueAt(root, $ref.split('/').slice(1)), besideReference)];
  }
  const { allOf, ...besideAll } = schema;
  if (Array.isArray(allOf)) return [allOf.reduce<JsonObject>((a, b) => merged(b, a), besideAll)];
  const { anyOf, oneOf, ...shared } = schema;
  const choices = anyOf ?? oneOf;
  return Array.isArray(choices) ? choices.map((choice) => merged(choice, shared)) : [schema];
}

function merged(inner: Json | undefined, outer: JsonObject): JsonObject {
  if (!isObject(inner)) return outer;
  const both = isObject(inner.properties) &&
    isObject(outer.properties) && { properties: { ...inner.properties, ...outer.properties } };
  return { ...inner, ...outer, ...both };
}

function childOf(schema: JsonObject, key: string | number): JsonObject[] {
  const asSchema = (value: Json | undefined): JsonObject[] => [isObject(value) ? value : {}];
  const types = typesOf(schema);
  if (types.includes('array') && /^\d+$/.test(String(key))) {
    const tuple = Array.isArray(schema.items) ? schema.items : schema.prefixItems;
    return asSchema(valueAt(tuple, [key]) ?? schema.items);
  }
  if (types.length > 0 && !types.includes('object')) return [];
  const named = valueAt(schema.properties, [key]);
  if (named !== undefined) return asSchema(named);
  const { properties, additionalProperties: others } = schema;
  const listsFields = isObject(properties) && Object.keys(properties).length > 0;
  return others === false || (others === undefined && listsFields) ? [] : asSchema(others);
}

/** Empty if it names none. */
export function typesOf({ type }: JsonObject): string[] {
  return [type].flat().filter((each) => typeof each === 'string');
}

/** Its `x-unit`, or what a quantity's `unit` field may hold. */
export function unitsOf(schema: JsonObject): string[] {
  const field = (keyword: string): Json | undefined =>
    valueAt(schema, ['properties', 'unit', keyword]);
  const units = schema['x-unit'] ?? field('const') ?? field('enum');
  return [units].flat().filter((unit) => typeof unit === 'string');
}
