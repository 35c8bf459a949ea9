import { durationMs } from '../protocol/duration';
import type { Facts, Rule } from '../protocol/policy';
import type { OptionFacts } from '../protocol/variables';
import type { Ask, RuleName, Verdict } from '../protocol/verdict';
import { chooseOption, whyNoChoice } from './selection-choice';

/** A rule for this kind of gate, and what its condition came to. */
export interface Tried {
  rule: Rule;
  policy: string;
  ruleVersion: number;
  outcome: boolean | { error: string };
}

/** Deny beats ask, and ask beats allow. `selfApproval` is for a request that matches no rule. */
export function verdictOf(tried: Tried[], facts: Facts, selfApproval: boolean): Verdict {
  const denying = tried.filter(
    ({ rule, outcome }) => typeof outcome === 'object' || (outcome && rule.effect === 'deny'),
  );
  if (denying.length > 0) {
    return { effect: 'deny', rules: denying.map(nameOf), reason: denying.map(whyDenied).join(' ') };
  }
  const matching = tried.filter(({ outcome }) => outcome === true);
  const asking = matching.filter(({ rule }) => rule.effect === 'ask');
  if (asking.length > 0) return { effect: 'ask', asks: asking.map(askOf) };

  const allowing = matching.filter(({ rule }) => whyNotAllowed(rule, facts) === null);
  if (allowing.length > 0 && facts.gate === 'select') {
    return selectionBy(allowing, facts.variables.arena.options, selfApproval);
  }
  const isAdminsOwn = facts.gate === 'change' && !facts.variables.change.suggested;
  if (allowing.length > 0 || facts.gate === 'submit' || isAdminsOwn) {
    return { effect: 'allow', rules: allowing.map(nameOf) };
  }
  const [passedOver] = matching;
  return {
    effect: 'ask',
    asks: [builtInAsk(selfApproval)],
    ...(passedOver && {
      note: `${subjectOf(passedOver)} does not count here: ${whyNotAllowed(passedOver.rule, facts)}.`,
    }),
  };
}

/** The order of rules makes no difference, so a person decides between two that disagree. */
function selectionBy(allowing: Tried[], options: OptionFacts[], selfApproval: boolean): Verdict {
  const picks = allowing.map(({ rule }) => chooseOption(options, rule.choose));
  const [chosen] = picks;
  if (chosen && picks.every((pick) => pick?.choice === chosen.choice)) {
    return { effect: 'allow', rules: allowing.map(nameOf), chosen };
  }
  const names = allowing.map(({ rule }) => `"${rule.name}"`).join(' and ');
  const note = `The rules ${names} choose differently, so none of them counts here.`;
  return { effect: 'ask', asks: [builtInAsk(selfApproval)], note };
}

/** The rules that a verdict rests on. */
export function rulesIn(verdict: Verdict): RuleName[] {
  return verdict.effect === 'ask' ? verdict.asks : verdict.rules;
}

/** One line, such as `ask 2 of group:owners, by "two owners" (house-rules v3)`. */
export function describeVerdict(verdict: Verdict): string {
  const source = ({ policy, rule, ruleVersion }: RuleName): string =>
    policy === null ? 'the built-in rule' : `"${rule}" (${policy} v${ruleVersion})`;
  if (verdict.effect !== 'ask') {
    const sources = verdict.rules.map(source).join(' and ');
    return `${verdict.effect}, ${sources ? `by ${sources}` : 'since no rule matches'}`;
  }
  const asks = verdict.asks.map(
    (ask) => `${ask.quorum} of ${ask.approvers.join(' or ')}, by ${source(ask)}`,
  );
  return `ask ${asks.join('; and ')}`;
}

/** What a verdict has to add to its line. */
export function remarkOn(verdict: Verdict): string | undefined {
  if (verdict.effect === 'allow') return verdict.chosen?.reason;
  return verdict.effect === 'deny' ? verdict.reason : verdict.note;
}

function whyNotAllowed({ unverified }: Rule, facts: Facts): string | null {
  if (facts.gate === 'question') return 'only a person can answer a question';
  if (facts.gate === 'unknown') return 'only a person can say whether a step happened';
  if (facts.gate === 'select') return whyNoChoice(facts.variables.arena);
  if (facts.gate === 'change') {
    const { suggested, onlyParameters } = facts.variables.change;
    return suggested && !onlyParameters
      ? 'a suggestion needs a person, unless it only moves thresholds and weights'
      : null;
  }
  if (facts.gate !== 'adopt' && facts.gate !== 'action') return null;
  if (facts.variables.goal.watch && facts.variables.plan.external) {
    return "a Watch started this Goal, and what it sends to outsiders needs a person's signature";
  }
  if (facts.gate === 'action') return null;
  const { goal, checks, review, change } = facts.variables;
  // `change.paths.all(…)` is true of an empty list, whatever it asks.
  if (change.paths.length === 0) return 'the change names no path';
  if (review.verdict === 'fail') return 'the reviewer failed the change';
  if (review.verdict === 'none' && review.reviewer !== '') return 'the reviewer gave no review';
  if (review.verdict === 'none' && goal.risk === 'high') {
    return 'a change of high risk needs a review that passed';
  }
  if (unverified) return null;
  if (checks.names.length === 0) return 'the Goal has no checks';
  if (!checks.passed) return 'a check did not pass';
  if (checks.editedTests.length > 0) return 'the change edits its own tests';
  if (checks.rewritten.length > 0) return 'setup or a check rewrote files';
  return null;
}

function nameOf({ policy, rule, ruleVersion }: Tried): RuleName {
  return { policy, rule: rule.name, ruleVersion };
}

function subjectOf({ policy, rule, ruleVersion }: Tried): string {
  return `The rule "${rule.name}" of the policy "${policy}" (version ${ruleVersion})`;
}

function whyDenied(tried: Tried): string {
  const { outcome, rule } = tried;
  if (typeof outcome === 'object') {
    return `${subjectOf(tried)} could not be evaluated, and so denies this: ${outcome.error}. Ask an admin to mend it.`;
  }
  const reason = rule.reason ? `: ${rule.reason.replace(/\.$/, '')}` : '';
  return `${subjectOf(tried)} denies this${reason}.`;
}

function askOf(tried: Tried): Ask {
  const { quorum, approvers, selfApproval, remind, escalate, expire, blind } = tried.rule;
  return {
    ...nameOf(tried),
    quorum: quorum ?? 1,
    approvers: normalised(approvers ?? ['role:approver']),
    selfApproval: selfApproval ?? false,
    remindMs: remind ? durationMs(remind) : null,
    escalate: escalate
      ? { afterMs: durationMs(escalate.after), to: normalised(escalate.to) }
      : null,
    expireMs: expire ? durationMs(expire) : null,
    ...(blind && { blind }),
  };
}

function builtInAsk(selfApproval: boolean): Ask {
  return {
    policy: null,
    rule: 'default',
    ruleVersion: 1,
    quorum: 1,
    approvers: ['role:approver'],
    selfApproval,
    remindMs: null,
    escalate: null,
    expireMs: null,
  };
}

function normalised(approvers: string[]): string[] {
  const spelt = approvers.map((approver) =>
    /^(?:group|role):/.test(approver)
      ? approver
      : `user:${approver.replace(/^user:/, '').toLowerCase()}`,
  );
  return [...new Set(spelt)];
}
