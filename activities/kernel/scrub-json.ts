import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { isObject, type Json } from '@countersign/workflows/rules/references';
import type { Secrets } from '../secrets/secrets';

export function scrubJson({ scrub }: Pick<Secrets, 'scrub'>, object: JsonObject): JsonObject {
  const within = (value: Json): Json => {
    if (typeof value === 'string') return scrub(value);
    if (Array.isArray(value)) return value.map(within);
    return isObject(value) ? scrubJson({ scrub }, value) : value;
  };
  return Object.fromEntries(Object.entries(object).map(([k, v]) => [scrub(k), within(v)]));
}
