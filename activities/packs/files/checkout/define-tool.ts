import { Descriptor, type JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import type { Bench, CheckoutTool } from '../../capability';

interface Definition<Input> {
  name: string;
  readOnly: boolean;
  summary: string;
  tags: string[];
  /** Requests that it would answer. */
  requests: string[];
  preconditions?: string[];
  input: z.ZodType<Input>;
  example: JsonObject;
  output: z.ZodObject;
  run(input: Input, bench: Bench): Promise<JsonObject>;
}

/** The most text that one call answers with. */
export const outputCharacters = 6000;

export const Path = z.string().min(1).max(4096);
export const Cut = z.string().optional().describe('What was left out');

export function defineTool<Input>(definition: Definition<Input>): CheckoutTool {
  const { name, readOnly, summary, tags, requests, input, output } = definition;
  const id = `files.${name}`;
  return {
    kind: 'checkout',
    descriptor: Descriptor.parse({
      version: 1,
      id,
      major: 1,
      input: schemaOf(input),
      output: schemaOf(output),
      examples: [definition.example],
      preconditions: definition.preconditions ?? [],
      readOnly,
      destructive: false,
      external: false,
      inCheckout: true,
      retry: 'never',
      profile: { summary, category: 'files', tags, examples: requests },
    }),
    async run(given, bench) {
      const parsed = input.safeParse(given);
      if (parsed.success) return definition.run(parsed.data, bench);
      throw new CountersignError(
        'invalid',
        `${id} cannot take this input. ${z.prettifyError(parsed.error)}`,
      );
    },
  };
}

/** A model pays for every word of a schema, so those that say nothing are left out. */
function schemaOf(type: z.ZodType): object {
  const { $schema: _, ...schema } = z.toJSONSchema(type, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema;
}
