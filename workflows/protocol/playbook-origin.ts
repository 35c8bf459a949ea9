import { z } from 'zod';
import { Digest, Person, Text, Version } from './primitives';

export const InputValue = z.union([Text, z.number(), z.boolean()]);
export type InputValue = z.infer<typeof InputValue>;

export const Inputs = z.record(z.string(), InputValue);
export type Inputs = z.infer<typeof Inputs>;

/** What asked for a run of a Playbook. */
export const Cause = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person'), by: Person }),
  z.object({ kind: z.literal('cron'), slot: z.string().describe('An ISO 8601 time') }),
  z.object({ kind: z.literal('webhook'), delivery: z.string() }),
  z.object({ kind: z.literal('after'), playbook: z.string(), goal: z.string() }),
  z.object({ kind: z.literal('watch'), watch: z.string(), object: z.string(), round: z.string() }),
]);
export type Cause = z.infer<typeof Cause>;

/** Where a Playbook's Goal came from. Only the service writes it, so policy can rest on it. */
export const Origin = z.object({
  version: Version,
  playbook: z.string(),
  playbookVersion: z.int().positive(),
  digest: Digest,
  run: z.string(),
  cause: Cause,
  /** The Watch that started it, or that started a Goal which it follows. */
  watch: z.string().nullable(),
  inputs: Inputs,
});
export type Origin = z.infer<typeof Origin>;

/** The Round that a Goal explains. Only the service writes it. */
export const Explains = z.object({ watch: z.string(), round: z.string() });
export type Explains = z.infer<typeof Explains>;
