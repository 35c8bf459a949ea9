import { Facts } from '@countersign/workflows/protocol/policy';
import type { CaseResult } from '@countersign/workflows/protocol/policy-views';
import { rulesIn } from '@countersign/workflows/rules/verdict';
import { judgeBy } from './judge';
import type { Versioned } from './read-policies';

/** A policy's cases are judged by it alone, so they come out the same in any installation. */
export function runCases(versioned: Versioned): CaseResult[] {
  const { name: policy, project, tests = [] } = versioned.policy;
  return tests.map(({ name, gate, facts: variables, expect, rule = null }, index) => {
    const facts = Facts.parse({ version: 1, gate, variables });
    const verdict = judgeBy([versioned], { project, facts, selfApproval: false });
    const named = rule === null || rulesIn(verdict).some((each) => each.rule === rule);
    const passed = verdict.effect === expect && named;
    return {
      policy,
      project,
      name: name ?? `case ${index + 1}`,
      gate,
      expect,
      rule,
      verdict,
      passed,
    };
  });
}
