import type { Transaction } from '@countersign/prisma/client';
import { isMetered } from '@countersign/workflows/protocol/definitions';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Finding } from '@countersign/workflows/protocol/preflight';
import { sharesOf } from '@countersign/workflows/rules/budget-caps';
import { covers, type Scope } from '@countersign/workflows/rules/budget-scope';
import { describeAsk, describeRule } from '@countersign/workflows/rules/gate-rules';
import { formatDuration, formatUsd, listed } from '@countersign/workflows/rules/wording';
import { allowanceOf, readBudgets, standingsOf, titleOf } from '../budgets/wider-budgets';
import { deniedRoles } from '../fit/obstacles';
import { describePause, readPauses } from '../pause/paused';
import { factsOfSubmission } from '../policy/facts';
import { judge } from '../policy/judge';

/** What a Goal would meet once it is frozen: budgets, rules and pauses. */
export async function outlookOf(db: Transaction, goal: Goal): Promise<Finding[]> {
  const pauses = (await readPauses(db)).filter((pause) => reaches(pause, goal));
  const unchecked = goal.submission.done.checks.length === 0;
  return [
    ...(unchecked
      ? [warning('checks', 'It has none, so only a person can tell whether the work is good.')]
      : []),
    ...(await budgetFindings(db, goal)),
    ...(await policyFindings(db, goal)),
    ...pauses.map((pause) => warning('goal', `It would wait. ${describePause(pause)}`)),
  ];
}

function warning(topic: Finding['topic'], message: string): Finding {
  return { topic, status: 'warning', field: null, message };
}

function reaches(scope: Scope, { submission: { project }, roster }: Goal): boolean {
  return roster.some(({ agent }) => covers(scope, { project, agent: agent.name }));
}

async function budgetFindings(db: Transaction, goal: Goal): Promise<Finding[]> {
  const budgets = (await readBudgets(db)).filter(({ scope }) => reaches(scope, goal));
  const spent = (await standingsOf(db, budgets, new Date())).flatMap((standing) =>
    sharesOf(standing)
      .filter(({ share }) => share >= 1)
      .map(({ dimension }) =>
        warning(
          'budget',
          `${titleOf(standing)} has used up its ${allowanceOf(standing, dimension)}.`,
        ),
      ),
  );
  const unmetered = goal.roster.flatMap(({ agent }) => (isMetered(agent) ? [] : agent.name));
  if (unmetered.length > 0) {
    const message = `The cost of ${listed(unmetered)} is not metered, so no limit in dollars holds it.`;
    return [...spent, warning('budget', message)];
  }
  if (spent.length > 0) return spent;
  const { microUsd, timeMs } = goal.budget;
  const message = `At most ${formatUsd(microUsd)} and ${formatDuration(timeMs)} of work. More needs approval.`;
  return [{ topic: 'budget', status: 'passed', field: null, message }];
}

async function policyFindings(db: Transaction, goal: Goal): Promise<Finding[]> {
  const { project } = goal.submission;
  const verdict = await judge(db, { project, gate: 'submit', facts: factsOfSubmission(goal) });
  const about = { topic: 'policy', field: null } as const;
  if (verdict.effect === 'deny') return [{ ...about, status: 'refused', message: verdict.reason }];
  const warnings = (verdict.effect === 'ask' ? verdict.asks : []).map((ask) =>
    warning('policy', `Before it starts, the rule ${describeRule(ask)} asks ${describeAsk(ask)}.`),
  );
  const { writer: denial } = await deniedRoles(db, goal);
  if (denial) warnings.push(warning('policy', `Its agent's work could not be adopted. ${denial}`));
  if (warnings.length > 0) return warnings;
  return [{ ...about, status: 'passed', message: 'No rule keeps it from starting.' }];
}
