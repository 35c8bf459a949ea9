import { z } from 'zod';
import { documentHeader } from './document';
import { Duration } from './duration';
import { Name, Text } from './primitives';
import { RuleGate } from './verdict';

export const Rule = z.strictObject({
  name: Text.trim().min(1).max(200),
  gates: z.array(RuleGate).min(1),
  when: Text.optional().describe('CEL. Left out: always'),
  effect: z.enum(['allow', 'ask', 'deny']),
  approvers: z.array(Text).min(1).optional(),
  quorum: z.int().min(1).max(20).optional(),
  selfApproval: z.boolean().optional(),
  remind: Duration.optional(),
  escalate: z.strictObject({ after: Duration, to: z.array(Text).min(1) }).optional(),
  expire: Duration.optional(),
  unverified: z.boolean().optional(),
});
export type Rule = z.infer<typeof Rule>;

export const Policy = z.strictObject({
  kind: z.literal('policy'),
  ...documentHeader,
  name: Name,
  rules: z.array(Rule).max(200),
});
export type Policy = z.infer<typeof Policy>;
