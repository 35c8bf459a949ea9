import { z } from 'zod';
import { Budget } from './budget';
import { Count, Digest, Version } from './primitives';

/** What a member may touch. */
export const Grant = z.object({
  /** Globs; `null` allows every path. */
  write: z.array(z.string()).nullable(),
  hosts: z.array(z.string()),
  /** Patterns of the capabilities that it may ask the kernel for. */
  capabilities: z.array(z.string()).default([]),
});
export type Grant = z.infer<typeof Grant>;

export const Contract = z.object({
  version: Version,
  goal: Digest,
  members: z.array(
    z.object({
      agent: z.string(),
      role: z.literal('writer'),
      inputs: z.array(Digest),
      artifacts: z.array(z.enum(['patch', 'file'])),
      /** The checks that its Artifact must pass, by name. */
      evidence: z.array(z.string()),
      grant: Grant,
      budget: Budget,
    }),
  ),
  writer: z.string(),
  /** Who takes over when the writer fails, in order. */
  takeover: z.array(z.string()),
  gates: z.array(z.literal('adopt')),
  stop: z.object({ repairs: Count, deadlineAt: z.string().nullable() }),
});
export type Contract = z.infer<typeof Contract>;
