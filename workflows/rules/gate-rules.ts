import type { GateRequest } from '../protocol/gate';
import type { Ask, RuleName } from '../protocol/verdict';
import { eventsOf, type Story } from './story';

/** Each raise about doubles a limit, so a rule alone could otherwise spend any amount. */
export const MOST_RAISES_BY_RULE = 3;

/** Whether a person must decide this, whatever an `allow` rule says. */
export function needsPerson(request: GateRequest, story: Story): boolean {
  if (request.kind !== 'budget') return false;
  const raises = eventsOf(story, 'gate.decided').filter(
    ({ content }) =>
      content.kind === 'budget' && content.status === 'approved' && content.rules.length > 0,
  );
  return request.scope !== undefined || raises.length >= MOST_RAISES_BY_RULE;
}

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
