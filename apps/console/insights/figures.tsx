import type { Insights } from '@countersign/workflows/protocol/insights';
import {
  STOP_RULE,
  type Told,
  tellAdoption,
  tellComparison,
  tellCost,
  tellRework,
  tellWaiting,
} from '@countersign/workflows/rules/insights/wording';
import { formatDuration, plural } from '@countersign/workflows/rules/wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AdoptionChart, CostChart, formatDay, ReworkChart, WaitChart } from './charts';
import { ComparisonCharts } from './comparison-charts';

export function Figures({
  insights,
  timezone,
}: {
  insights: Insights;
  timezone: string;
}): ReactNode {
  const { goals, from, to, capped, waiting, rework, comparison } = insights;
  const medians = waiting.byKind.flatMap(({ kind, medianMs }) =>
    medianMs === null ? [] : [`${kind} ${formatDuration(medianMs)}`],
  );
  return (
    <>
      <p className="text-muted text-sm">
        {goals === 0 ? 'No Goal' : plural(goals, 'Goal')} closed from {formatDay(from)} to{' '}
        {formatDay(to)} ({timezone}). {capped && 'There was more, and only the latest is counted.'}
        {goals === 0 && (
          <Link href="/goals" className="link">
            Start one
          </Link>
        )}
      </p>
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        <Figure told={tellAdoption(insights)}>
          <AdoptionChart insights={insights} />
        </Figure>
        <Figure told={tellCost(insights)}>
          {insights.cost.microUsd > 0 && (
            <figure>
              <CostChart insights={insights} />
              <figcaption className="text-muted text-xs">
                The dashed line is the figure for all these days.
              </figcaption>
            </figure>
          )}
        </Figure>
        <Figure told={tellWaiting(insights)}>
          <WaitChart bands={waiting.bands} />
          {medians.length > 1 && (
            <p className="text-muted text-xs">Medians: {medians.join(' · ')}</p>
          )}
        </Figure>
        <Figure told={tellRework(insights)}>
          {rework.count > 0 && <ReworkChart causes={rework.causes} />}
        </Figure>
        <Figure
          told={tellComparison(insights)}
          className="lg:col-span-2"
          valueClassName={`text-lg ${comparison.verdict === 'stop' ? 'text-waiting' : ''}`}
          footnote={`${STOP_RULE} Goals are not assigned at random, so arenas may have had the harder ones.`}
        >
          <ComparisonCharts comparison={comparison} />
        </Figure>
      </div>
    </>
  );
}

interface FigureProps {
  told: Told;
  className?: string;
  valueClassName?: string;
  footnote?: string;
  /** Its charts, which are not drawn from too little data. */
  children: ReactNode;
}

function Figure({
  told,
  className = '',
  valueClassName = 'text-2xl',
  footnote,
  children,
}: FigureProps): ReactNode {
  const { title, value, detail } = told;
  return (
    <section aria-label={title} className={`panel flex min-w-0 flex-col gap-3 p-4 ${className}`}>
      <div className="grow space-y-0.5">
        <h2 className="font-medium text-muted text-sm">{title}</h2>
        <p
          className={`tabular-nums tracking-tight ${value ? `font-semibold ${valueClassName}` : 'text-lg text-muted'}`}
        >
          {value ?? 'Too little data'}
        </p>
        <p className="text-muted text-sm">{detail}</p>
      </div>
      {value && children}
      {footnote && <p className="text-muted text-xs">{footnote}</p>}
    </section>
  );
}
