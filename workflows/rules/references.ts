import type { JsonObject } from '../protocol/capability';
import { CountersignError } from '../protocol/errors';

export type Json = JsonObject[string];
export type Path = (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `input.holes[0].radius`. */
export function placeOf(root: string, path: readonly PropertyKey[]): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return (root + parts.join('')).replace(/^\./, '');
}

/** What `{"$from": "STEP.FIELD"}` names; `null` for any other value. */
export function sourceOf(value: Json | undefined): string | null {
  if (!isObject(value) || Object.keys(value).length !== 1) return null;
  return typeof value.$from === 'string' ? value.$from : null;
}

/** Every object below the top that has a `$from`. A malformed one has no source. */
export function referencesIn(input: JsonObject): { path: Path; source: string | null }[] {
  const find = (value: Json, path: Path): ReturnType<typeof referencesIn> => {
    if (Array.isArray(value)) return value.flatMap((item, index) => find(item, [...path, index]));
    if (!isObject(value)) return [];
    if (path.length > 0 && '$from' in value) return [{ path, source: sourceOf(value) }];
    return Object.keys(value)
      .sort()
      .flatMap((key) => find(value[key] ?? null, [...path, key]));
  };
  return find(input, []);
}

/** One that is replaced by `undefined` is left out. */
export function replaceReferences(
  input: JsonObject,
  replace: (source: string) => Json | undefined,
): JsonObject {
  const within = (value: Json): Json | undefined => {
    const source = sourceOf(value);
    if (source !== null) return replace(source);
    if (Array.isArray(value)) return value.map(within).filter((item) => item !== undefined);
    return isObject(value) ? replaceReferences(value, replace) : value;
  };
  return Object.fromEntries(
    Object.entries(input).flatMap(([key, value]) => {
      const replaced = within(value);
      return replaced === undefined ? [] : [[key, replaced]];
    }),
  );
}

export function valueAt(value: Json | undefined, [key, ...rest]: Path): Json | undefined {
  if (key === undefined) return value;
  if (Array.isArray(value)) return valueAt(value[Number(key)], rest);
  return isObject(value) && Object.hasOwn(value, key) ? valueAt(value[key], rest) : undefined;
}

/** Fills in each `$from`. What an output holds is never read as a reference in turn. */
export function resolveReferences(
  input: JsonObject,
  outputsByStepId: Record<string, JsonObject>,
): JsonObject {
  return replaceReferences(input, (source) => {
    const value = valueAt(outputsByStepId, source.split('.'));
    if (value !== undefined) return value;
    throw new CountersignError(
      'invalid',
      `The input refers to "${source}", but no earlier step gave that output. Refer to a field that the step returns.`,
    );
  });
}
