import type { Insights } from '@countersign/workflows/protocol/insights';
import { reworkLabels } from '@countersign/workflows/rules/insights/wording';
import { formatDuration, formatUsd } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import {
  Bar,
  BarChart,
  CartesianGrid,
  LabelList,
  Legend,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { accent, axis, frame, tip } from '../ui/chart-style';

const bar = { fill: accent, isAnimationActive: false, maxBarSize: 48 };
const barTip = { ...tip, cursor: { fill: 'var(--color-sunken)' } };
const grid = <CartesianGrid vertical={false} stroke="var(--color-line)" />;
const days = (
  <XAxis
    {...axis}
    dataKey="from"
    minTickGap={32}
    interval="equidistantPreserveEnd"
    tickFormatter={formatDay}
  />
);

export function formatDay(day: unknown): string {
  const sameYear = String(day).startsWith(String(new Date().getUTCFullYear()));
  return new Date(String(day)).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    year: sameYear ? undefined : 'numeric',
    timeZone: 'UTC',
  });
}

function periodLabel({ periodDays }: Insights): (day: unknown) => string {
  return (day) => (periodDays === 1 ? formatDay(day) : `Week from ${formatDay(day)}`);
}

export function AdoptionChart({ insights }: { insights: Insights }): ReactNode {
  return (
    <BarChart
      {...frame}
      data={insights.periods}
      aria-label="Chart of Goals adopted and not, over time"
    >
      {grid}
      {days}
      <YAxis {...axis} width="auto" allowDecimals={false} domain={[0, 'dataMax']} tickCount={3} />
      <Tooltip {...barTip} labelFormatter={periodLabel(insights)} />
      <Legend
        iconSize={8}
        formatter={(name) => <span className="text-muted text-xs">{name}</span>}
      />
      <Bar {...bar} dataKey="adopted" name="Adopted" stackId="goals" />
      <Bar
        {...bar}
        dataKey="notAdopted"
        name="Not adopted"
        stackId="goals"
        fill="var(--color-line-strong)"
      />
    </BarChart>
  );
}

export function CostChart({ insights }: { insights: Insights }): ReactNode {
  return (
    <BarChart
      {...frame}
      data={insights.periods}
      aria-label="Chart of cost per adopted result, over time"
    >
      {grid}
      {days}
      <YAxis {...axis} width="auto" allowDecimals={false} tickCount={3} tickFormatter={formatUsd} />
      <Tooltip
        {...barTip}
        labelFormatter={periodLabel(insights)}
        formatter={(cost) => formatUsd(Number(cost))}
      />
      <Bar {...bar} dataKey="microUsdPerAdopted" name="Per adopted result" radius={[2, 2, 0, 0]} />
      <ReferenceLine
        y={insights.cost.microUsdPerAdopted ?? 0}
        ifOverflow="extendDomain"
        stroke="var(--color-muted)"
        strokeDasharray="4 4"
      />
    </BarChart>
  );
}

export function WaitChart({ bands }: { bands: Insights['waiting']['bands'] }): ReactNode {
  const data = bands.map(({ upToMs, gates }) => ({
    band: upToMs === null ? 'longer' : `≤ ${formatDuration(upToMs)}`,
    gates,
  }));
  return (
    <BarChart {...frame} data={data} aria-label="Chart of gates by how long they waited">
      {grid}
      <XAxis {...axis} dataKey="band" interval={0} />
      <YAxis {...axis} width="auto" allowDecimals={false} />
      <Tooltip {...barTip} />
      <Bar {...bar} dataKey="gates" name="Gates" radius={[2, 2, 0, 0]} />
    </BarChart>
  );
}

export function ReworkChart({ causes }: { causes: Insights['rework']['causes'] }): ReactNode {
  const data = causes.map(({ cause, goals }) => ({ cause: reworkLabels[cause], goals }));
  return (
    <BarChart
      {...frame}
      margin={{ right: 36 }}
      layout="vertical"
      data={data}
      aria-label="Chart of Goals by cause of rework"
    >
      <XAxis hide type="number" domain={[0, 'dataMax']} />
      <YAxis {...axis} type="category" dataKey="cause" width={140} interval={0} />
      <Tooltip {...barTip} />
      <Bar
        {...bar}
        dataKey="goals"
        name="Goals"
        barSize={16}
        minPointSize={1}
        radius={[0, 2, 2, 0]}
      >
        <LabelList position="right" fill="var(--color-ink)" fontSize={11} />
      </Bar>
    </BarChart>
  );
}
