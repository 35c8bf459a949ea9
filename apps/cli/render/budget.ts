import type { PauseView } from '@countersign/workflows/protocol/pause';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { QueueView, WiderBudgetView } from '@countersign/workflows/protocol/wider-budget';
import {
  fieldOf,
  formatAmount,
  sharesOf,
  WARNING_SHARE,
} from '@countersign/workflows/rules/budget-caps';
import { formatRenewal } from '@countersign/workflows/rules/budget-period';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, fromNow, lines, table } from './layout';

/** A row for each limit of each budget. */
export function renderBudgets(budgets: WiderBudgetView[], colors: Colors): string {
  const rows = budgets.flatMap((budget) => {
    const { name, scope, project, period } = budget.definition;
    const reserved = { ...budget.reserved, timeMs: null, turns: null, calls: null };
    return sharesOf(budget).map(({ dimension, most, share }) => {
      const held = reserved[fieldOf[dimension]];
      const spent = `${formatAmount(dimension, budget.spent[fieldOf[dimension]])} (${Math.floor(share * 100)}%)`;
      return [
        name,
        isElsewhere(scope, project) ? `${scope} in ${project}` : scope,
        `${formatAmount(dimension, most)} a ${period}`,
        share >= 1 ? colors.red(spent) : share >= WARNING_SHARE ? colors.yellow(spent) : spent,
        held === null ? '-' : formatAmount(dimension, held),
        formatRenewal(new Date(budget.renewsAt), budget.timezone),
      ];
    });
  });
  return table([
    ['BUDGET', 'SCOPE', 'LIMIT', 'SPENT', 'RESERVED', 'RENEWS'].map(colors.dim),
    ...rows,
  ]);
}

export function renderQueue({ turns }: QueueView, colors: Colors): string {
  return table([
    ['GOAL', 'AGENT', 'QUEUED', 'STATE'].map(colors.dim),
    ...turns.map(({ goal, agent, queuedAt, waiting }) => [
      exact(goal),
      visibleLine(agent),
      fromNow(queuedAt),
      waiting ? colors.yellow(waiting.text) : 'Running.',
    ]),
  ]);
}

export function renderPauses(pauses: PauseView[], colors: Colors): string {
  return lines(
    ...pauses.flatMap((pause) => [
      colors.yellow(visibleLine(pause.text, 700)),
      pause.canResume && `${colors.dim('To go on:')} ${resumeCommand(pause)}`,
    ]),
  );
}

export function resumeCommand({ scope, project }: PauseView): string {
  if (project === null) return 'countersign resume';
  const elsewhere = isElsewhere(scope, project);
  return `countersign resume ${scope}${elsewhere ? ` --project ${project}` : ''}`;
}

/** Whether the scope names something of a project that is not the default one. */
function isElsewhere(scope: string, project: string): boolean {
  return /^(?:agent|playbook|watch):/.test(scope) && project !== DEFAULT_PROJECT;
}
