import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { FieldPath } from '../documents/problem';
import { createCompiler, type Expression } from '../expressions/expression';
import { placeholdersIn, replacePlaceholders } from '../expressions/placeholders';

export type Json = JsonObject[string];
export type Compile = (source: string) => Expression;

export function compilerOver(variables: readonly string[]): Compile {
  const types = Object.fromEntries(variables.map((name) => [name, 'map']));
  return createCompiler(types, { loopDepth: 1 });
}

/** The CEL of each placeholder in a text. */
export function expressionsIn(text: string): string[] {
  return placeholdersIn(text).map(({ source }) => source);
}

/** The CEL of a text that is one placeholder and nothing else. Its value keeps its type. */
export function soleExpressionIn(text: string): string | null {
  const [first] = placeholdersIn(text);
  return first?.written === text.trim() ? first.source : null;
}

export function isUnclosed(text: string): boolean {
  return replacePlaceholders(text, () => '').includes('${{');
}

/** One pass: what is filled in is never read again. */
export function fillText(text: string, evaluate: (source: string) => unknown): string {
  return replacePlaceholders(text, (source) => {
    const value = evaluate(source) ?? '';
    if (typeof value === 'object') throw new Error('it is not text, a number or a boolean');
    return String(value);
  });
}

/** A template that gives exactly this text. */
export function literally(text: string): string {
  return text.replaceAll('${{', () => `\${{ "\${{" }}`);
}

export function mapTexts(
  object: JsonObject,
  change: (text: string, path: FieldPath) => Json,
  path: FieldPath = [],
): JsonObject {
  const visit = (value: Json, at: FieldPath): Json => {
    if (typeof value === 'string') return change(value, at);
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...at, index]));
    return value !== null && typeof value === 'object' ? mapTexts(value, change, at) : value;
  };
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, visit(value, [...path, key])]),
  );
}
