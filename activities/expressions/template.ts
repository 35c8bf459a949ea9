import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { createCompiler, summaryOf } from './expression';
import { replacePlaceholders } from './placeholders';

type Json = JsonObject[string];

/** Fills each `${{ CEL }}` in the strings of `input`. What is filled in is never read again. */
export function fillTemplates(input: JsonObject, variables: Record<string, object>): JsonObject {
  const types = Object.fromEntries(Object.keys(variables).map((name) => [name, 'map']));
  const compile = createCompiler(types, { loopDepth: 0 });

  function evaluate(expression: string): string {
    try {
      const value = compile(expression).evaluate(variables);
      if (typeof value === 'object') throw new Error('it is not text, a number or a boolean');
      return String(value);
    } catch (error) {
      const fields = Object.entries(variables).flatMap(([name, value]) =>
        Object.keys(value).map((field) => `${name}.${field}`),
      );
      throw new CountersignError(
        'invalid',
        `Cannot evaluate \${{${expression}}}: ${summaryOf(error)}. It may use ${fields.join(', ')}.`,
      );
    }
  }

  function fill(value: Json): Json {
    if (typeof value === 'string') return replacePlaceholders(value, evaluate);
    if (Array.isArray(value)) return value.map(fill);
    return value !== null && typeof value === 'object' ? fillObject(value) : value;
  }

  function fillObject(object: JsonObject): JsonObject {
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, fill(value)]));
  }

  return fillObject(input);
}
