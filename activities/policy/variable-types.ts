import { variablesAt } from '@countersign/workflows/protocol/variables';
import type { RuleGate } from '@countersign/workflows/protocol/verdict';
import type { ObjectSchema } from '@marcbachmann/cel-js';
import { z } from 'zod';
import { fieldsOf, type JsonSchema, schemaAt } from '../documents/kinds';

const celTypes: Record<string, string> = {
  string: 'string',
  integer: 'int',
  number: 'double',
  boolean: 'bool',
  array: 'list<string>',
};

const schemas = new Map<RuleGate, JsonSchema>();

/** A gate's variables, with their fields and choices. */
export function schemaOfGate(gate: RuleGate): JsonSchema {
  const schema = schemas.get(gate) ?? z.toJSONSchema(variablesAt[gate]);
  schemas.set(gate, schema);
  return schema;
}

export function celTypesOf(schema: JsonSchema | undefined): ObjectSchema {
  return Object.fromEntries(
    fieldsOf(schema).map((name) => {
      const field = schemaAt(schema, [name]);
      // Each step's input has a shape of its own, so that is typed only as a rule is evaluated.
      if (schemaAt(field, [0])?.type === 'object') return [name, 'list<map<string, dyn>>'];
      return [name, celTypes[String(field?.type)] ?? celTypesOf(field)];
    }),
  );
}

/** JSON has one kind of number, and CEL has two. */
export function celValuesOf(values: object, schema: JsonSchema | undefined): object {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const field = schemaAt(schema, [name]);
      if (field?.type === 'object') return [name, celValuesOf(value, field)];
      const element = schemaAt(field, [0]);
      if (element?.type === 'object') {
        return [name, value.map((each: object) => celValuesOf(each, element))];
      }
      return [name, field?.type === 'integer' ? BigInt(value) : value];
    }),
  );
}
