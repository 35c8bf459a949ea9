import { z } from 'zod';
import { Count, Digest, Text, Version } from './primitives';

export const JsonObject = z.record(z.string(), z.json());
export type JsonObject = z.infer<typeof JsonObject>;

/** A step as an agent or a macro writes it. */
export const DraftStep = z.strictObject({
  id: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,39}$/)
    .optional()
    .describe('A name by which later steps refer to its output'),
  capability: Text.min(1).max(200),
  input: JsonObject.default({}).describe('A value may be {"$from": "STEP.FIELD"}'),
});
export type DraftStep = z.infer<typeof DraftStep>;

/** A precondition that the kernel can judge by itself, from the Goal and the turn. */
export const Requirement = z.enum([
  'repository',
  /** A verified Artifact, which only an adoption has. */
  'artifact',
  'connection:github',
  'connection:smtp',
  'hosts',
]);
export type Requirement = z.infer<typeof Requirement>;

/**
 * A capability's contract. The flags are enforced, and not merely shown. In its schemas, `x-type`
 * names what a value is and `x-unit` its unit: an output fits an input only if both agree.
 */
export const Descriptor = z.object({
  version: Version,
  /** PACK.NAME. */
  id: z.string(),
  major: Count,
  input: JsonObject,
  output: JsonObject,
  /** Inputs that its schema accepts. */
  examples: z.array(JsonObject).default([]),
  /** In words. Only the capability itself can check these. */
  preconditions: z.array(z.string()),
  requires: z.array(Requirement).default([]),
  readOnly: z.boolean(),
  destructive: z.boolean(),
  /** It reaches something beyond this installation's machine. */
  external: z.boolean(),
  /** It touches nothing but the turn's own checkout, and so needs no gate. */
  inCheckout: z.boolean().default(false),
  reversible: z.boolean().default(false),
  /** The far side deduplicates; it is a compare-and-swap; or it is sent once. */
  retry: z.enum(['keyed', 'conditional', 'never']),
  /** Whether its input may hold `$from`. If not, every value is in what people sign. */
  takesReferences: z.boolean().default(false),
  /** What to use instead. */
  deprecated: z.string().nullable().default(null),
  /** The steps that it stands for, in which `{"$from": "input.FIELD"}` is its own input. */
  macro: z.array(DraftStep).nullable().default(null),
  /** For finding it. It grants nothing. */
  profile: z.object({
    summary: z.string(),
    category: z.string(),
    tags: z.array(z.string()),
    /** Requests that it would answer. */
    examples: z.array(z.string()),
  }),
});
export type Descriptor = z.infer<typeof Descriptor>;

/** A project's capabilities at one moment. A Goal freezes one by its digest. */
export const CatalogSnapshot = z.object({
  version: Version,
  /** In the order of their ids. */
  descriptors: z.array(Descriptor),
  /** The signed version of each applied pack. Built-in packs are not listed. */
  packs: z.array(z.object({ name: z.string(), digest: Digest })),
});
export type CatalogSnapshot = z.infer<typeof CatalogSnapshot>;

/** All that decides whether a capability can run now. */
export const Situation = z.object({
  /** Patterns of ids, in which `*` stands for any text. */
  granted: z.array(z.string()),
  met: z.array(Requirement),
  suspended: z.array(z.string()),
  /** The turn is not the writer's, and so may change nothing outside its checkout. */
  readsOnly: z.boolean().optional(),
});
export type Situation = z.infer<typeof Situation>;
