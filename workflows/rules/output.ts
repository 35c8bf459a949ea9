import type { JsonObject } from '../protocol/capability';

const MOST_NAMES = 20;

export function bytesOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/**
 * Leaves out whole fields, and names them under `$cut`. No value is shortened, since a later step
 * that refers to one must fail rather than act on a part of it.
 */
export function boundedOutput(output: JsonObject, mostBytes: number): JsonObject {
  if (bytesOf(output) <= mostBytes) return output;
  const fields = Object.entries(output).map((entry) => ({ entry, bytes: bytesOf(entry) }));
  let total = 0;
  const kept = fields
    .sort((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => {
      total += bytes;
      return total <= mostBytes;
    });
  const cut = fields.slice(kept.length).slice(-MOST_NAMES);
  return {
    ...Object.fromEntries(kept.map(({ entry }) => entry)),
    $cut: cut.map(({ entry: [name] }) => name.slice(0, 100).toWellFormed()),
  };
}
