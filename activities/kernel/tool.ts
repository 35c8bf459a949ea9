import { DraftStep, JsonObject } from '@countersign/workflows/protocol/capability';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { isObject, type Json, placeOf } from '@countersign/workflows/rules/references';
import { z } from 'zod';
import type { KernelTool } from './kernel';
import { KernelRefusal } from './refusal';
import type { Session } from './session';

export interface Tool extends KernelTool {
  /** Throws a KernelRefusal to say no. */
  run(session: Session, given: Json): Promise<JsonObject>;
}

/** Unlike JsonObject its schema has no `$ref`, which some model APIs refuse. */
export const Input = z
  .custom<JsonObject>(isObject, 'Give a JSON object')
  .meta({ type: 'object', additionalProperties: true });

export const Steps = z
  .array(
    DraftStep.extend({
      input: Input.default({}).describe('A value may be {"$from": "STEP_ID.FIELD"}'),
    }),
  )
  .min(1);

export const PlanId = z.string().max(100);

export function defineTool<Arguments>(tool: {
  name: string;
  description: string;
  readOnly: boolean;
  arguments: z.ZodType<Arguments>;
  run(session: Session, given: Arguments): Promise<JsonObject>;
}): Tool {
  const { name, description, readOnly } = tool;
  const { $schema: _, ...schema } = z.toJSONSchema(tool.arguments, {
    io: 'input',
    unrepresentable: 'any',
    // Bounds are enforced, but would cost tokens in every model call.
    override({ jsonSchema }) {
      for (const key of ['minLength', 'maxLength', 'pattern', 'default']) delete jsonSchema[key];
    },
  });
  return {
    name,
    description,
    readOnly,
    inputSchema: JsonObject.parse(schema),
    run: (session, given) => tool.run(session, parse(name, tool.arguments, given)),
  };
}

function parse<Arguments>(name: string, schema: z.ZodType<Arguments>, given: Json): Arguments {
  // Some models write null for each argument that they mean to leave out.
  const stated = isObject(given)
    ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
    : given;
  const parsed = schema.safeParse(stated);
  if (parsed.success) return parsed.data;
  throw new KernelRefusal(
    parsed.error.issues.slice(0, kernelLimits.diagnostics).map(({ path, message }) => ({
      code: 'INVALID_ARGUMENTS',
      at: placeOf('', path) || 'arguments',
      message: `${message.slice(0, 300)}.`,
      mend: `Follow the schema of the tool ${name}.`,
    })),
  );
}
