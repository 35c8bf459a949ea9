import { z } from 'zod';
import { documentHeader } from './document';
import { Duration } from './duration';
import { Name, Role, Text, Version } from './primitives';
import { variablesAt } from './variables';
import { RuleGate } from './verdict';

const factsAt = <Gate extends RuleGate, Variables extends z.ZodType>(
  gate: Gate,
  variables: Variables,
) => z.object({ version: Version, gate: z.literal(gate), variables });

/** All that policy knew of one request. Kept, so that a draft can be tried on past requests. */
export const Facts = z.discriminatedUnion('gate', [
  factsAt('submit', variablesAt.submit),
  factsAt('select', variablesAt.select),
  factsAt('adopt', variablesAt.adopt),
  factsAt('action', variablesAt.action),
  factsAt('budget', variablesAt.budget),
  factsAt('question', variablesAt.question),
  factsAt('unknown', variablesAt.unknown),
  factsAt('change', variablesAt.change),
]);
export type Facts = z.infer<typeof Facts>;

export const RuleEffect = z.enum(['allow', 'ask', 'deny']);
export type RuleEffect = z.infer<typeof RuleEffect>;

const approver = new RegExp(
  `^(?:(?:user:)?[^\\s@:,]+@[^\\s@:,]+|group:[^\\s,][^,]*|role:(?:${Role.options.join('|')}))$`,
);
const Approvers = z
  .array(
    Text.trim()
      .max(320)
      .regex(
        approver,
        'Write an email, user:EMAIL, group:NAME, role:approver or role:admin, with no space after the colon',
      ),
  )
  .min(1)
  .max(100);

const askFields = [
  'approvers',
  'quorum',
  'selfApproval',
  'remind',
  'escalate',
  'expire',
  'blind',
] as const;

/** What an `allow` goes by at a `select` gate. */
export const Criterion = z.enum(['least-challenged', 'smallest', 'cheapest']);
export type Criterion = z.infer<typeof Criterion>;

export const Rule = z
  .strictObject({
    name: Text.trim().min(1).max(200),
    gates: z.array(RuleGate).min(1).max(20),
    when: Text.trim().min(1).max(10_000).optional().describe('CEL. Left out: always'),
    effect: RuleEffect,
    reason: Text.trim().min(1).max(500).optional().describe('What a `deny` tells the requester'),
    approvers: Approvers.optional().describe('Left out: role:approver'),
    quorum: z.int().min(1).max(20).optional().describe('Left out: 1'),
    selfApproval: z.boolean().optional().describe('Left out: false'),
    remind: Duration.optional(),
    escalate: z.strictObject({ after: Duration, to: Approvers }).optional(),
    expire: Duration.optional().describe('Left out: 14d'),
    unverified: z.boolean().optional().describe('Lets an `allow` adopt what no check vouches for'),
    choose: Criterion.optional().describe('How an `allow` selects. Left out: least-challenged'),
    blind: z.boolean().optional().describe('Hides the authors of Proposals from those who select'),
  })
  .superRefine((rule, context) => {
    const onlyWith = (effect: RuleEffect, field: keyof typeof rule): void => {
      if (rule.effect === effect || rule[field] === undefined) return;
      const message = `This goes only with \`effect: ${effect}\`. Remove it, or change the effect`;
      context.addIssue({ code: 'custom', path: [field], message });
    };
    for (const field of askFields) onlyWith('ask', field);
    onlyWith('allow', 'unverified');
    onlyWith('allow', 'choose');
    onlyWith('deny', 'reason');
    for (const field of ['choose', 'blind'] as const) {
      if (rule[field] === undefined || rule.gates.includes('select')) continue;
      const message = 'This is only for the select gate. Add select to `gates`, or remove it';
      context.addIssue({ code: 'custom', path: [field], message });
    }
  });
export type Rule = z.infer<typeof Rule>;

/** An admin's own example of what the policy should say. */
export const PolicyCase = z.strictObject({
  name: Text.trim().min(1).max(200).optional(),
  gate: RuleGate,
  facts: z.record(Text, z.json()).default({}).describe('Only the facts that matter to the case'),
  expect: RuleEffect,
  rule: Text.trim().min(1).optional().describe('A rule that the verdict must name'),
});
export type PolicyCase = z.infer<typeof PolicyCase>;

export const Policy = z.strictObject({
  kind: z.literal('policy'),
  ...documentHeader,
  name: Name,
  scope: z
    .enum(['project', 'organization'])
    .optional()
    .describe('Left out: its own project. `organization` governs every project'),
  rules: z.array(Rule).max(200),
  tests: z.array(PolicyCase).max(200).optional(),
});
export type Policy = z.infer<typeof Policy>;
