import { z } from 'zod';
import { JsonObject } from './capability';
import { documentHeader, VariableName } from './document';
import { InputValue } from './playbook-origin';
import { Name, Text } from './primitives';
import { Cel, Cron, Signature, Timezone } from './trigger';

export const InputType = z.enum(['string', 'integer', 'number', 'boolean']);
export type InputType = z.infer<typeof InputType>;

export { InputValue };

const Input = z.union([
  InputType,
  z.strictObject({
    type: InputType,
    description: Text.max(500).optional(),
    default: InputValue.optional().describe('Left out: the input is required'),
    options: z.array(InputValue).min(1).max(200).optional(),
  }),
]);

export const Trigger = z
  .strictObject({
    cron: Cron.optional(),
    timezone: Timezone.optional(),
    webhook: Signature.optional(),
    after: Name.optional().describe('Another Playbook, whose adoption starts this one'),
    when: Cel.optional(),
    with: z.record(Text, InputValue).default({}),
  })
  .refine(
    ({ cron, webhook, after }) => [cron, webhook, after].filter(Boolean).length === 1,
    'Give exactly one of `cron`, `webhook` and `after`',
  );
export type Trigger = z.infer<typeof Trigger>;

export const Overlap = z.enum(['allow', 'skip', 'queue', 'replace']);
export type Overlap = z.infer<typeof Overlap>;

/** A Goal that is repeated: with typed inputs, and triggers that start it. */
export const Playbook = z.strictObject({
  kind: z.literal('playbook'),
  ...documentHeader,
  name: Name,
  description: Text.max(500).optional(),
  inputs: z.record(VariableName, Input).default({}),
  inputOrder: z
    .array(VariableName)
    .optional()
    .describe('The order in which inputs are asked for. Left out: as they are written'),
  triggers: z.array(Trigger).max(20).default([]),
  overlap: Overlap.default('allow').describe('What a start does while an earlier Goal is open'),
  pauseAfter: z.int().min(1).max(1000).default(3).describe('Failures in a row that pause it'),
  goal: JsonObject.describe("A Goal's fields. Its texts may hold CEL over `inputs`"),
});
export type Playbook = z.infer<typeof Playbook>;
