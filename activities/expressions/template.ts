import type { JsonObject } from '@countersign/workflows/protocol/effect';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { Environment } from '@marcbachmann/cel-js';

type Json = JsonObject[string];

const placeholder = /\$\{\{(.*?)\}\}/gs;
// The library has no evaluation budget, and its `matches` backtracks.
const unbounded = /\.\s*(?:all|exists|exists_one|map|filter|bind)\s*\(|\bmatches\s*\(/;

/** Fills each `${{ CEL }}` in the strings of `input`. What is filled in is never read again. */
export function fillTemplates(input: JsonObject, variables: Record<string, object>): JsonObject {
  const cel = new Environment({ limits: { maxAstNodes: 500 } });
  for (const name of Object.keys(variables)) cel.registerVariable(name, 'map');

  function evaluate(expression: string): string {
    try {
      if (unbounded.test(expression)) throw new Error('macros and matches() are not allowed here');
      const value: unknown = cel.evaluate(expression, variables);
      if (typeof value === 'object') throw new Error('it is not text, a number or a boolean');
      return String(value);
    } catch (error) {
      const fields = Object.entries(variables).flatMap(([name, value]) =>
        Object.keys(value).map((field) => `${name}.${field}`),
      );
      throw new CountersignError(
        'invalid',
        `Cannot evaluate \${{${expression}}}: ${messageOf(error).split('\n')[0]}. It may use ${fields.join(', ')}.`,
      );
    }
  }

  function fill(value: Json): Json {
    if (typeof value === 'string') return value.replace(placeholder, (_, code) => evaluate(code));
    if (Array.isArray(value)) return value.map(fill);
    return value !== null && typeof value === 'object' ? fillObject(value) : value;
  }

  function fillObject(object: JsonObject): JsonObject {
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, fill(value)]));
  }

  return fillObject(input);
}
