import type { GoalView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatLimit } from '@countersign/workflows/rules/wording';
import { arenaFacts } from './arena-facts';
import type { Colors } from './colors';
import { exact, facts, lines } from './layout';

/** What was asked for, since defaults and detection may have supplied most of it. */
export function renderSubmitted(goal: GoalView, colors: Colors): string {
  const { workspace, done, attach } = goal.submission;
  const checks = done.checks.map(({ run }) => visibleLine(run)).join(colors.dim(' and '));
  return lines(
    colors.bold(visibleLine(goal.title, 500)),
    facts(
      {
        Goal: exact(goal.id),
        ...arenaFacts(goal.submission),
        Workspace: exact(workspace?.git ?? 'an empty folder'),
        Setup: workspace?.setup && visibleLine(workspace.setup),
        Network: workspace?.network.map(exact).join(', '),
        Attached: attach.map(({ name }) => exact(name)).join(', '),
        Checks:
          checks || colors.yellow('none, so you alone judge the result (add one with --check)'),
        Budget: `${formatLimit(goal.budget, 'usd')}, ${formatLimit(goal.budget, 'time')}`,
        Console: exact(goal.url),
      },
      colors,
    ),
  );
}
