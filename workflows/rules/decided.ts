import type {
  DecidedBy,
  Decider,
  DecisionFilter,
  DecisionTotals,
} from '../protocol/decision-views';
import type { Decision, Verb } from '../protocol/gate';
import type { Person } from '../protocol/primitives';
import { describeRule } from './gate-rules';

// Who made a Decision, and what many of them add up to.

const lapses: Decision['status'][] = ['expired', 'cancelled', 'superseded'];

export function decidedBy({ status, override, rules, votes }: Decision): DecidedBy {
  if (override) return 'override';
  if (lapses.includes(status)) return 'nobody';
  // With neither rules nor votes, it went through because no rule spoke about it any longer.
  return rules.length > 0 || votes.length === 0 ? 'rule' : 'people';
}

/** Each person's last word. An override stands in place of that admin's own vote. */
function voicesIn({ votes, override }: Decision): { by: Person; verb: Verb }[] {
  if (!override) return votes;
  const others = votes.filter(({ by }) => by.id !== override.by.id);
  return [...others, { by: override.by, verb: 'approve' }];
}

export function isAskedFor(
  decision: Decision,
  { person, by }: Pick<DecisionFilter, 'person' | 'by'>,
): boolean {
  if (by && decidedBy(decision) !== by) return false;
  const email = person?.trim().toLowerCase();
  return !email || voicesIn(decision).some((voice) => voice.by.email === email);
}

export function totalsOf(decisions: Decision[]): DecisionTotals {
  const by = { people: 0, rule: 0, override: 0, nobody: 0 };
  const deciders = new Map<string, Decider>();
  const count = (name: string, email: string | null, verb: Verb): void => {
    const decider = deciders.get(email ?? name) ?? {
      name,
      email,
      approved: 0,
      rejected: 0,
      other: 0,
    };
    if (verb === 'approve') decider.approved += 1;
    else if (verb === 'reject') decider.rejected += 1;
    else decider.other += 1;
    deciders.set(email ?? name, decider);
  };
  for (const decision of decisions) {
    by[decidedBy(decision)] += 1;
    for (const { by, verb } of voicesIn(decision)) count(by.name, by.email, verb);
    for (const rule of decision.rules) {
      count(describeRule(rule), null, decision.status === 'approved' ? 'approve' : 'reject');
    }
  }
  const sum = ({ approved, rejected, other }: Decider): number => approved + rejected + other;
  return {
    all: decisions.length,
    approved: decisions.filter(({ status }) => status === 'approved').length,
    rejected: decisions.filter(({ status }) => status === 'rejected').length,
    by,
    deciders: [...deciders.values()].sort(
      (a, b) => sum(b) - sum(a) || a.name.localeCompare(b.name),
    ),
  };
}
