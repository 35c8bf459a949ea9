import { JsonObject } from '@countersign/workflows/protocol/capability';
import { isObject, type Json } from '@countersign/workflows/rules/references';
import { z } from 'zod';

/** All of a listed tool that an agent or an admin is shown, and so all that is pinned. */
export const Tool = z.object({
  name: z.string(),
  title: z.string().nullish(),
  description: z.string().nullish(),
  inputSchema: JsonObject.default({ type: 'object' }),
  outputSchema: JsonObject.nullish(),
  annotations: JsonObject.nullish(),
});
export type Tool = z.infer<typeof Tool>;

export const ToolResult = z.object({
  content: z
    .array(
      z.object({
        type: z.string(),
        text: z.string().optional(),
        resource: z.object({ text: z.string().optional() }).optional(),
      }),
    )
    .default([]),
  structuredContent: z.json().optional(),
  isError: z.boolean().nullish(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** Under `_meta`: the same for every attempt at one step of a `keyed` tool. */
export const KEY_META = 'countersign/idempotency-key';
/** Under `_meta`: the scratch copy to work on. Under `capabilities.experimental`: that it can. */
export const REHEARSAL_META = 'countersign/rehearsal';

/** The value with each text in it replaced, keys included. */
export function mapText(value: JsonObject, replace: (text: string) => string): JsonObject {
  const inner = (item: Json): Json => {
    if (typeof item === 'string') return replace(item);
    if (Array.isArray(item)) return item.map(inner);
    return isObject(item) ? mapText(item, replace) : item;
  };
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [replace(key), inner(item)]),
  );
}

/** A tool may be named `constructor`. */
export function entryOf<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
