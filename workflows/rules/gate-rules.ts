import type { Ask, RuleName } from '../protocol/verdict';

/** `"two owners" (house-rules v3)`. */
export function describeRule({ policy, rule, ruleVersion }: RuleName): string {
  return policy ? `"${rule}" (${policy} v${ruleVersion})` : `"${rule}" (built in)`;
}

/** `Denied by the rule "no Fridays" (house-rules v3)`. */
export function describeRuling(verb: 'Allowed' | 'Denied', rules: RuleName[]): string {
  if (rules.length === 0) return `${verb}, since no rule speaks about it`;
  return `${verb} by the rule${rules.length > 1 ? 's' : ''} ${rules.map(describeRule).join(', ')}`;
}

/** Policy's reason names the rule and its version. */
export function describeDenial({
  rules,
  reason,
}: {
  rules: RuleName[];
  reason: string | null;
}): string {
  return reason ?? `${describeRuling('Denied', rules)}.`;
}

/** `2 of group:owners or role:admin, not the requester`. */
export function describeAsk({ quorum, approvers, selfApproval }: Ask): string {
  return `${quorum} of ${approvers.join(' or ')}${selfApproval ? '' : ', not the requester'}`;
}
