import type { Dimension } from '@countersign/workflows/protocol/budget';
import type { DailySpend, WiderBudgetView } from '@countersign/workflows/protocol/wider-budget';
import { fieldOf, formatAmount, type Share } from '@countersign/workflows/rules/budget-caps';
import type { ReactNode } from 'react';
import {
  Area,
  AreaChart,
  Bar,
  BarChart,
  CartesianGrid,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { accent, axis, frame, tip } from '../../ui/chart-style';

function tickOf(dimension: Dimension): (amount: number) => string {
  if (dimension === 'usd' || dimension === 'time') return (at) => formatAmount(dimension, at);
  return (amount) => amount.toLocaleString('en-US', { notation: 'compact' });
}

/** What has been spent so far in the period, against the limit and an even pace towards it. */
export function BurnChart({ budget, of }: { budget: WiderBudgetView; of: Share }): ReactNode {
  const { dimension, most } = of;
  const [start, end] = [Date.parse(budget.startedAt), Date.parse(budget.renewsAt)];
  const points = budget.burn.map((point) => ({
    at: Date.parse(point.at),
    spent: point[fieldOf[dimension]],
  }));
  const top = Math.max(most, budget.spent[fieldOf[dimension]], 1);
  const format: Intl.DateTimeFormatOptions =
    budget.definition.period === 'day'
      ? { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }
      : { month: 'short', day: 'numeric' };
  const when = (at: unknown): string =>
    new Date(Number(at)).toLocaleString(undefined, { ...format, timeZone: budget.timezone });
  const pace = [
    { x: start, y: 0 },
    { x: end, y: most },
  ] as const;
  return (
    <AreaChart {...frame} data={points} aria-label={`Burn chart of ${budget.definition.name}`}>
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...axis}
        dataKey="at"
        type="number"
        domain={[start, end]}
        ticks={[0, 1, 2, 3, 4].map((part) => start + ((end - start) * part) / 4)}
        tickFormatter={when}
      />
      <YAxis
        {...axis}
        width="auto"
        domain={[0, top]}
        ticks={[...new Set([0, Math.round(top / 2), top])]}
        tickFormatter={tickOf(dimension)}
      />
      <ReferenceLine segment={pace} stroke="var(--color-line-strong)" strokeDasharray="4 4" />
      <ReferenceLine y={most} stroke="var(--color-waiting)" />
      <Tooltip
        {...tip}
        labelFormatter={(at) => `By ${when(at)}`}
        formatter={(amount) => formatAmount(dimension, Number(amount))}
      />
      <Area
        dataKey="spent"
        name="Spent"
        stroke={accent}
        strokeWidth={2}
        fill={accent}
        fillOpacity={0.12}
        isAnimationActive={false}
      />
    </AreaChart>
  );
}

export function DaysChart({
  days,
  dimension,
}: {
  days: DailySpend['days'];
  dimension: Dimension;
}): ReactNode {
  const when = (date: unknown): string =>
    new Date(String(date)).toLocaleString(undefined, {
      month: 'short',
      day: 'numeric',
      timeZone: 'UTC',
    });
  return (
    <BarChart {...frame} data={days} aria-label="Chart of spend by day">
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis {...axis} dataKey="date" minTickGap={32} tickFormatter={when} />
      <YAxis {...axis} width="auto" allowDecimals={false} tickFormatter={tickOf(dimension)} />
      <Tooltip
        {...tip}
        cursor={{ fill: 'var(--color-sunken)' }}
        labelFormatter={when}
        formatter={(amount) => formatAmount(dimension, Number(amount))}
      />
      <Bar
        dataKey={fieldOf[dimension]}
        name="Spent"
        fill={accent}
        radius={[2, 2, 0, 0]}
        isAnimationActive={false}
      />
    </BarChart>
  );
}
