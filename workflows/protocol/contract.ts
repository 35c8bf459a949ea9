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
      /** `writer`, or the role that it claimed. */
      role: z.string(),
      scope: z.string().default(''),
      /** The roles whose Handoffs it waits for. */
      dependsOn: z.array(z.string()).default([]),
      /** Who takes over its role if it fails, in order. After them, the writer does without. */
      takeover: z.array(z.string()).default([]),
      inputs: z.array(Digest),
      artifacts: z.array(z.enum(['patch', 'file', 'report'])),
      /** The checks that its Artifact must pass, by name. */
      evidence: z.array(z.string()),
      grant: Grant,
      budget: Budget,
    }),
  ),
  /** The Proposal that it carries out, if there was an arena. */
  proposal: Digest.nullable().default(null),
  writer: z.string(),
  reviewer: z.string().nullable().default(null),
  /** Who takes over when the writer fails, in order. */
  takeover: z.array(z.string()),
  gates: z.array(z.literal('adopt')),
  stop: z.object({ repairs: Count, deadlineAt: z.string().nullable() }),
});
export type Contract = z.infer<typeof Contract>;

/** What a member that is not the writer hands on. */
export const Handoff = z.object({
  version: Version,
  role: z.string(),
  agent: z.string(),
  turn: Count,
  /** The agent's own words. */
  summary: z.string(),
  citations: z.array(z.string()),
});
export type Handoff = z.infer<typeof Handoff>;
