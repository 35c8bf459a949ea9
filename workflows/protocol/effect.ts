import { z } from 'zod';
import { Count, Digest, Version } from './primitives';

const JsonObject = z.record(z.string(), z.json());
export type JsonObject = z.infer<typeof JsonObject>;

/** A capability's contract. The flags are enforced, and not merely shown. */
export const Descriptor = z.object({
  version: Version,
  id: z.string(),
  major: Count,
  input: JsonObject,
  output: JsonObject,
  preconditions: z.array(z.string()),
  readOnly: z.boolean(),
  destructive: z.boolean(),
  external: z.boolean(),
  /** The far side deduplicates; it is a compare-and-swap; or it is sent once. */
  retry: z.enum(['keyed', 'conditional', 'never']),
  /** For finding it. It grants nothing. */
  profile: z.object({
    summary: z.string(),
    category: z.string(),
    tags: z.array(z.string()),
    examples: z.array(z.string()),
  }),
});
export type Descriptor = z.infer<typeof Descriptor>;

export const Step = z.object({
  capability: z.string(),
  major: Count,
  /** Whether the step takes back what the same capability did with the same input. */
  undo: z.boolean(),
  /** Complete: every default is filled in and every template evaluated. */
  input: JsonObject,
  /** A short verb phrase that follows "Approve and": `create the branch`. */
  action: z.string(),
  /** One sentence: what will happen, to what. */
  consequence: z.string(),
  target: z.string(),
  reversible: z.boolean(),
});
export type Step = z.infer<typeof Step>;

export const Plan = z.object({ version: Version, artifact: Digest, steps: z.array(Step).min(1) });
export type Plan = z.infer<typeof Plan>;

/** Read back; accepted with no read-back on offer; did not happen; or cannot be learned. */
export const EffectStatus = z.enum(['confirmed', 'acknowledged', 'failed', 'unknown']);
export type EffectStatus = z.infer<typeof EffectStatus>;

/** What came of one step. One that landed is an Adoption: a real use of the Artifact. */
export const Effect = z.object({
  version: Version,
  /** The gate whose approval allowed it. */
  gate: z.string(),
  artifact: Digest,
  index: Count,
  step: Step,
  status: EffectStatus,
  /** How it was confirmed, or what went wrong. */
  detail: z.string(),
  output: JsonObject,
});
export type Effect = z.infer<typeof Effect>;
