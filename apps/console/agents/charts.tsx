import type { Sample } from '@countersign/workflows/protocol/fit';
import type { TrackRecord } from '@countersign/workflows/protocol/fit-views';
import { formatSample, percent } from '@countersign/workflows/rules/fit/wording';
import { formatUsd } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ErrorBar, LabelList, XAxis, YAxis } from 'recharts';
import { accent, axis } from '../ui/chart-style';

export interface Plotted {
  name: string;
  record: TrackRecord;
}

const longestName = 16;

function frameFor(rows: number) {
  const margin = { top: 0, right: 8, bottom: 0, left: 0 };
  return {
    responsive: true,
    layout: 'vertical',
    width: '100%',
    height: 30 * rows + 30,
    margin,
    barSize: 14,
  } as const;
}

function shortened(name: string): string {
  return name.length > longestName ? `${name.slice(0, longestName - 1)}…` : name;
}

function barOf(name: string, place: string, sample: Sample) {
  const share = sample.solved / sample.goals;
  const interval = [Math.max(0, share - sample.low), Math.max(0, sample.high - share)];
  return {
    name,
    label: `${shortened(name)}${place}`,
    share,
    interval,
    count: `${sample.solved} of ${sample.goals}`,
    sample,
  };
}

/** A bar for each agent as first choice, and another as fallback. */
export function SolvedChart({ rows }: { rows: Plotted[] }): ReactNode {
  const bars = rows
    .flatMap(({ name, record }) => [
      barOf(name, ', first', record.first),
      barOf(name, ', fallback', record.asFallback),
    ])
    .filter(({ sample }) => sample.goals > 0);
  const told = bars.map(({ label, sample }) => `${label}: ${formatSample(sample)}`).join('; ');
  const of =
    (field: 'label' | 'count') =>
    (index: number): string =>
      bars[index]?.[field] ?? '';
  const data = bars.map((bar, index) => ({ ...bar, index }));
  return (
    <BarChart {...frameFor(bars.length)} data={data} aria-label={`Share of Goals solved. ${told}`}>
      <CartesianGrid horizontal={false} stroke="var(--color-line)" />
      <XAxis
        {...axis}
        type="number"
        domain={[0, 1]}
        ticks={[0, 0.25, 0.5, 0.75, 1]}
        tickFormatter={percent}
      />
      <YAxis
        {...axis}
        type="category"
        dataKey="index"
        width="auto"
        interval={0}
        tickFormatter={of('label')}
      />
      <YAxis
        {...axis}
        yAxisId="count"
        orientation="right"
        type="category"
        dataKey="index"
        width={64}
        interval={0}
        tickFormatter={of('count')}
      />
      <Bar
        dataKey="share"
        fill={accent}
        fillOpacity={0.45}
        minPointSize={2}
        radius={2}
        isAnimationActive={false}
      >
        <ErrorBar
          dataKey="interval"
          direction="x"
          width={4}
          stroke="var(--color-ink)"
          strokeWidth={1.25}
          isAnimationActive={false}
        />
      </Bar>
    </BarChart>
  );
}

export function CostChart({ rows }: { rows: Plotted[] }): ReactNode {
  const data = rows.map(({ name, record }) => ({ name, microUsd: record.microUsd ?? 0 }));
  const told = data.map(({ name, microUsd }) => `${name}: ${formatUsd(microUsd)}`).join('; ');
  const frame = frameFor(data.length);
  return (
    <BarChart
      {...frame}
      height={frame.height - 30}
      margin={{ ...frame.margin, right: 60 }}
      data={data}
      aria-label={`Mean cost of a Goal. ${told}`}
    >
      <XAxis hide type="number" domain={[0, 'dataMax']} />
      <YAxis
        {...axis}
        type="category"
        dataKey="name"
        width="auto"
        interval={0}
        tickFormatter={shortened}
      />
      <Bar
        dataKey="microUsd"
        fill={accent}
        fillOpacity={0.45}
        minPointSize={2}
        radius={2}
        isAnimationActive={false}
      >
        <LabelList
          dataKey="microUsd"
          position="right"
          {...axis.tick}
          fillOpacity={1}
          formatter={(microUsd) => formatUsd(Number(microUsd))}
        />
      </Bar>
    </BarChart>
  );
}
