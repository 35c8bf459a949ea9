import type { Transaction } from '@countersign/prisma/client';
import type { Facts, Policy } from '@countersign/workflows/protocol/policy';
import type { RuleGate, Verdict } from '@countersign/workflows/protocol/verdict';
import { type Tried, verdictOf } from '@countersign/workflows/rules/verdict';
import { readSettings } from '../settings/read-settings';
import { evaluateCondition } from './condition';
import { governs, readPolicies, type Versioned } from './read-policies';

/** What the policies in force now say about a request. */
export async function judge(
  tx: Transaction,
  { project, gate, facts }: { project: string; gate: RuleGate; facts: Facts },
): Promise<Verdict> {
  if (facts.gate !== gate) throw new Error(`The facts are of a ${facts.gate} gate, not of ${gate}`);
  const { selfApproval } = await readSettings(tx);
  return judgeBy(await readPolicies(tx), { project, facts, selfApproval });
}

/** What verdicts call a policy. The project may have one of its own by the same name. */
export function nameIn(project: string, policy: Policy): string {
  return policy.project === project ? policy.name : `${policy.project}/${policy.name}`;
}

/** What any policies say, drafts too. */
export function judgeBy(
  policies: Versioned[],
  { project, facts, selfApproval }: { project: string; facts: Facts; selfApproval: boolean },
): Verdict {
  const tried = policies
    .filter(({ policy }) => governs(policy, project))
    .flatMap(({ policy, version }) =>
      policy.rules
        .filter(({ gates }) => gates.includes(facts.gate))
        .map(
          (rule): Tried => ({
            rule,
            policy: nameIn(project, policy),
            ruleVersion: version,
            outcome: rule.when === undefined || evaluateCondition(rule.when, facts),
          }),
        ),
    );
  return verdictOf(tried, facts, selfApproval);
}
