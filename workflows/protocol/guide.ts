import { z } from 'zod';

const Progress = z.object({
  id: z.string(),
  gate: z.string().nullable().describe('An open one'),
  ended: z.boolean(),
});

/** How far a new installation has got. Examples and evaluations are nobody's own. */
export const Guide = z.object({
  done: z.boolean().describe('A Goal of its own has come to a result'),
  example: Progress.nullable(),
  agent: z.object({ name: z.string(), project: z.string() }).nullable(),
  goal: Progress.nullable().describe('The latest of its own'),
});
export type Guide = z.infer<typeof Guide>;

/** The keys under which `up --example` submits its Goals. */
export const exampleKeys = { goal: 'example', arena: 'example-arena' };
