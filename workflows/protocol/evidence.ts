import { z } from 'zod';
import { Count, Digest, GitId, Version } from './primitives';
import { SandboxKind } from './turn';

/** An agent said so; the system saw it; the verifier reran it; a person accepted it. */
export const EvidenceLevel = z.enum(['declared', 'observed', 'reproduced', 'accepted']);
export type EvidenceLevel = z.infer<typeof EvidenceLevel>;

export const Evidence = z.object({
  version: Version,
  level: EvidenceLevel,
  kind: z.enum(['summary', 'citation', 'scope', 'setup', 'check', 'review', 'approval']),
  name: z.string(),
  /** What it supports or refutes: an Artifact, or the untouched base if `null`. */
  artifact: Digest.nullable(),
  tree: GitId,
  /** Who says so: an agent's name, `verifier`, or a person's email. */
  source: z.string(),
  method: z.string(),
  /** `null` where nothing was tested, as with an agent's claim. */
  passed: z.boolean().nullable(),
  detail: z.string(),
  run: z
    .object({
      exitCode: z.int().nullable(),
      durationMs: Count,
      sandbox: SandboxKind,
      /** A blob: the start and end of the output, scrubbed. */
      output: Digest,
    })
    .nullable(),
});
export type Evidence = z.infer<typeof Evidence>;

export const CheckVerdict = z.enum(['passed', 'failed', 'not_run']);
export type CheckVerdict = z.infer<typeof CheckVerdict>;

/** The verifier's findings on one tree. */
export const Verification = z.object({
  version: Version,
  artifact: Digest.nullable(),
  tree: GitId,
  /** Nothing failed. With no checks that proves only that the write scope was kept. */
  passed: z.boolean(),
  checks: z.array(z.object({ name: z.string(), run: z.string(), verdict: CheckVerdict })),
  /** Short diagnostics, for the writer. */
  failures: z.array(
    z.object({
      kind: z.enum(['scope', 'setup', 'check']),
      name: z.string(),
      diagnostic: z.string(),
    }),
  ),
  /** Changed paths that are tests, or that decide what a check runs. */
  editedTests: z.array(z.string()),
  /** Files of the tree that setup or a check changed while they ran. */
  rewritten: z.array(z.string()).default([]),
});
export type Verification = z.infer<typeof Verification>;
