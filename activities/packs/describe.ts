import { Descriptor, type JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';

type Description = Pick<Descriptor, 'id' | 'preconditions' | 'destructive' | 'profile'> & {
  input: z.ZodType;
  output: z.ZodType;
};

/** The descriptor of a capability that writes outside Countersign, by compare-and-swap. */
export function describeWrite({ input, output, ...rest }: Description): Descriptor {
  return Descriptor.parse({
    version: 1,
    major: 1,
    input: { ...z.toJSONSchema(input, { io: 'input' }) },
    output: { ...z.toJSONSchema(output) },
    readOnly: false,
    external: true,
    reversible: true,
    retry: 'conditional',
    ...rest,
  });
}

export function stepOf(
  { id, major }: Descriptor,
  step: Pick<Step, 'undo' | 'input' | 'action' | 'consequence' | 'target'>,
): Step {
  return { capability: id, major, reversible: !step.undo, ...step };
}

export function parseInput<T>(
  { id, input: { properties } }: Descriptor,
  schema: z.ZodType<T>,
  input: JsonObject,
): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${['with', ...path].join('.')}: ${message}`,
  );
  throw new CountersignError(
    'invalid',
    `${id} cannot take this input (${problems.join('; ')}). It takes: ${Object.keys(properties ?? {}).join(', ') || 'nothing'}. Correct it under adopt.`,
  );
}
