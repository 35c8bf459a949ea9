import { z } from 'zod';
import { Count } from './primitives';

/** What a rule can speak about. */
export const RuleGate = z.enum([
  'submit',
  'select',
  'adopt',
  'action',
  'budget',
  'question',
  'unknown',
  'change',
]);
export type RuleGate = z.infer<typeof RuleGate>;

/** A rule, at the version of its policy. The built-in one is `default`, and has no policy. */
export const RuleName = z.object({
  policy: z.string().nullable().default(null),
  rule: z.string(),
  ruleVersion: Count,
});
export type RuleName = z.infer<typeof RuleName>;

/**
 * A rule that asked, and what satisfies it. An approver is `user:EMAIL`, `group:NAME` or
 * `role:ROLE`, which takes in the roles above it. Each must also have the right to vote.
 */
export const Ask = RuleName.extend({
  quorum: z.int().positive(),
  approvers: z.array(z.string()).default(['role:approver']),
  selfApproval: z.boolean().default(true),
  remindMs: Count.nullable().default(null),
  escalate: z
    .object({ afterMs: Count, to: z.array(z.string()) })
    .nullable()
    .default(null),
  expireMs: Count.nullable().default(null),
  /** Authors are hidden until the selection is made. */
  blind: z.boolean().optional(),
});
export type Ask = z.infer<typeof Ask>;

/** What policy says about one request. Deny beats ask, and ask beats allow. */
export const Verdict = z.discriminatedUnion('effect', [
  /** With no rule named: no rule matched a `submit` or a `change`, which then needs no gate. */
  z.object({
    effect: z.literal('allow'),
    rules: z.array(RuleName),
    /** At a `select` gate, the option that the rules choose, and why. */
    chosen: z.object({ choice: z.string(), reason: z.string() }).optional(),
  }),
  z.object({
    effect: z.literal('ask'),
    asks: z.array(Ask).min(1),
    /** Why an `allow` that matched did not count. */
    note: z.string().optional(),
  }),
  z.object({ effect: z.literal('deny'), rules: z.array(RuleName).min(1), reason: z.string() }),
]);
export type Verdict = z.infer<typeof Verdict>;
