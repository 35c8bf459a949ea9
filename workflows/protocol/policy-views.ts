import { z } from 'zod';
import { Definition } from './definitions';
import { Policy, RuleEffect } from './policy';
import { Count, Digest, Timestamp } from './primitives';
import { RuleGate, Verdict } from './verdict';

export const PolicyView = z.object({
  policy: Policy,
  version: Count,
  /** The latest ones, newest first. `by` is an email. */
  versions: z.array(
    z.object({ version: Count, digest: Digest, at: Timestamp, by: z.string(), policy: Policy }),
  ),
});
export type PolicyView = z.infer<typeof PolicyView>;

export const CaseResult = z.object({
  policy: z.string(),
  project: z.string(),
  name: z.string(),
  gate: RuleGate,
  expect: RuleEffect,
  rule: z.string().nullable(),
  verdict: Verdict,
  passed: z.boolean(),
});
export type CaseResult = z.infer<typeof CaseResult>;

/** A past request, what policy said then, and what the draft says. */
export const ChangedVerdict = z.object({
  /** The gate's id, or the Goal's for a submission that needed no gate. */
  id: z.string(),
  url: z.string(),
  gate: RuleGate,
  project: z.string(),
  title: z.string(),
  at: Timestamp,
  before: Verdict,
  after: Verdict,
});
export type ChangedVerdict = z.infer<typeof ChangedVerdict>;

export const PolicyReport = z.object({
  /** No case failed. */
  passed: z.boolean(),
  policies: z.array(z.string()),
  cases: z.array(CaseResult),
  /** How many past requests were judged again. */
  examined: Count,
  changed: z.array(ChangedVerdict),
});
export type PolicyReport = z.infer<typeof PolicyReport>;

/** What the service makes of a text. With any problem, it holds no definitions. */
export const Reading = z.object({
  definitions: z.array(Definition),
  problems: z.array(z.object({ line: Count.nullable(), field: z.string(), message: z.string() })),
});
export type Reading = z.infer<typeof Reading>;
