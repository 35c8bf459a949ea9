import type { AnyTRPCProcedure } from '@trpc/server';
import { z } from 'zod';
import { appRouter } from '../router';
import type { Endpoint } from './endpoint';
import { endpoints } from './endpoints';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A procedure, with its place in the REST API. */
export interface Operation {
  /** The procedure's path, such as `goal.show`. */
  id: string;
  type: AnyTRPCProcedure['_def']['type'];
  method: Endpoint[0];
  path: string;
  summary: string;
  anyone: boolean;
  /** The names in the path's braces. */
  pathFields: string[];
  /** Whether the rest of the input is a JSON body. Otherwise it is in the query string. */
  hasBody: boolean;
  input: z.ZodType | undefined;
  output: z.ZodType | undefined;
}

const table: Record<string, Record<string, Endpoint>> = endpoints;
const procedures: Record<string, Record<string, AnyTRPCProcedure>> = appRouter._def.record;

export const operations: Operation[] = Object.entries(procedures).flatMap(([group, routes]) =>
  Object.entries(routes).flatMap(([name, { _def: declared }]) => {
    const endpoint = table[group]?.[name];
    if (!endpoint) return [];
    const [method, path, summary, access] = endpoint;
    return {
      id: `${group}.${name}`,
      type: declared.type,
      method,
      path,
      summary,
      anyone: access === 'anyone',
      pathFields: path.match(/(?<=\{)\w+(?=\})/g) ?? [],
      hasBody: method !== 'GET' && method !== 'DELETE',
      input: asSchema(declared.inputs[0]),
      output: asSchema('output' in declared ? declared.output : undefined),
    };
  }),
);

function asSchema(parser: unknown): z.ZodType | undefined {
  return parser instanceof z.ZodType ? parser : undefined;
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}
