import type { Comparison, Insights } from '@countersign/workflows/protocol/insights';
import {
  percent,
  reworkLabels,
  STOP_RULE,
  type Told,
  tellAdoption,
  tellComparison,
  tellCost,
  tellRework,
  tellWaiting,
} from '@countersign/workflows/rules/insights/wording';
import { formatDuration, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { indent, lines, type Part, paragraphs, table } from './layout';

export function renderInsights(insights: Insights, colors: Colors): string {
  const { goals, from, to, capped, waiting, rework, comparison } = insights;
  const figure = ({ title, value, detail }: Told, more?: Part): string =>
    lines(
      `${colors.bold(title)}: ${value ?? colors.dim('too little data')}`,
      indent(lines(detail, value && more)),
    );
  const waits = waiting.byKind.map(({ kind, gates, medianMs }) => [
    kind,
    plural(gates, 'gate'),
    medianMs === null ? 'too few for a median' : formatDuration(medianMs),
  ]);
  const causes = rework.causes
    .filter((each) => each.goals > 0)
    .map((each) => [reworkLabels[each.cause], plural(each.goals, 'Goal')]);
  const sides = [rowOf('Arena', comparison.arena), rowOf('One agent', comparison.single)];
  return paragraphs(
    `${plural(goals, 'Goal')} closed from ${from} to ${to} (UTC).${capped ? ' There was more, and only the latest is counted.' : ''}`,
    figure(tellAdoption(insights)),
    figure(tellCost(insights)),
    figure(tellWaiting(insights), table(waits)),
    figure(tellRework(insights), table(causes)),
    figure(tellComparison(insights), lines(table(sides), colors.dim(STOP_RULE))),
  );
}

function rowOf(label: string, { adoption, microUsdPerGoal }: Comparison['arena']): string[] {
  return [
    label,
    `${percent(adoption.share ?? 0)} of ${plural(adoption.of, 'Goal')} adopted`,
    microUsdPerGoal === null ? 'cost unknown' : `${formatUsd(microUsdPerGoal)} a Goal`,
  ];
}
