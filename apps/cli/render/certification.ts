import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import type { CertificationView, Criterion } from '@countersign/workflows/protocol/certification';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatDuration, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { facts, lines, paragraphs } from './layout';

const dollars = (usd: number): string => formatUsd(Math.round(usd * MICRO_USD_PER_USD));

export function describeEvaluationBudget({ budget }: CertificationView): string {
  return `${dollars(budget.usd)} and ${formatDuration(budget.timeMs)} of working time`;
}

export function renderCertification(report: CertificationView, colors: Colors): string {
  const { spent, restarts, manifest, id } = report;
  const cost = spent.unmetered ? 'an unmetered amount' : dollars(spent.usd);
  return paragraphs(
    headline(report, colors),
    lines(...report.criteria.map((criterion) => renderCriterion(criterion, colors))),
    facts(
      {
        Version: manifest?.agentVersion,
        Spent: `${cost} and ${formatDuration(spent.timeMs)}, of ${describeEvaluationBudget(report)}`,
        Restarts: restarts > 0 && `${plural(restarts, 'turn')} began again, as its worker had gone`,
        Turns: `countersign goal show ${id}`,
      },
      colors,
    ),
  );
}

function headline({ agent, status, reason }: CertificationView, colors: Colors): string {
  if (status === 'certified') return colors.green(`${agent} is certified.`);
  if (status === 'failed') return colors.red(`${agent} failed the evaluation.`);
  return lines(
    colors.yellow(`The evaluation of ${agent} came to no verdict.`),
    reason && visibleLine(reason, 2000),
  );
}

function renderCriterion({ title, result, detail }: Criterion, colors: Colors): string {
  const marks = {
    passed: colors.green('✓'),
    failed: colors.red('✗'),
    not_applicable: colors.dim('–'),
    not_run: colors.dim('–'),
  };
  return lines(
    `${marks[result]} ${title}: ${result.replace('_', ' ')}`,
    result !== 'not_run' && colors.dim(`    ${visibleLine(detail, 1000)}`),
  );
}
