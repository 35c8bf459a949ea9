import { type Comparison, stopRule } from '@countersign/workflows/protocol/insights';
import { percent } from '@countersign/workflows/rules/insights/wording';
import { formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Bar, BarChart, ErrorBar, ReferenceLine, XAxis, YAxis } from 'recharts';
import { accent, axis, frame } from '../ui/chart-style';

type Side = Comparison['arena'];

export function ComparisonCharts({ comparison }: { comparison: Comparison }): ReactNode {
  const { arena, single } = comparison;
  const [arenaCost, singleCost] = [arena.microUsdPerGoal, single.microUsdPerGoal];
  const leastShare = (single.adoption.share ?? 0) * (1 + stopRule.leastGain);
  const mostCost = Math.round((singleCost ?? 0) * stopRule.mostCostRatio);
  const rateOf = ({ adoption: { share, low, high, of } }: Side): Amount => ({
    amount: share ?? 0,
    reach: [(share ?? 0) - (low ?? 0), (high ?? 0) - (share ?? 0)],
    text: `${percent(share ?? 0)} of ${plural(of, 'Goal')}`,
  });
  const costOf = (amount: number): Amount => ({ amount, text: formatUsd(amount) });
  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-4 sm:grid-cols-2">
      <Pair
        title="Adopted, with 95% intervals"
        arena={rateOf(arena)}
        single={rateOf(single)}
        top={1}
        format={percent}
        line={leastShare}
        lineLabel={`${percent(stopRule.leastGain)} better than one agent`}
      />
      {arenaCost !== null && singleCost !== null && arenaCost + singleCost > 0 && (
        <Pair
          title="Cost per Goal"
          arena={costOf(arenaCost)}
          single={costOf(singleCost)}
          top="auto"
          format={formatUsd}
          line={mostCost}
          lineLabel={`${stopRule.mostCostRatio} times one agent's cost`}
        />
      )}
    </div>
  );
}

interface Amount {
  amount: number;
  /** How far its interval reaches, below and above. */
  reach?: [number, number];
  text: string;
}

interface PairProps {
  title: string;
  arena: Amount;
  single: Amount;
  top: number | 'auto';
  format(amount: number): string;
  /** Where the stop rule's threshold lies. */
  line: number;
  lineLabel: string;
}

function Pair({ title, arena, single, top, format, line, lineLabel }: PairProps): ReactNode {
  const data = [
    { ...arena, side: 'Arena' },
    { ...single, side: 'One agent' },
  ];
  const isBeyond = top !== 'auto' && line > top;
  return (
    <figure className="min-w-0 space-y-1">
      <h3 className="font-medium text-sm">{title}</h3>
      <BarChart
        {...frame}
        height={110}
        margin={{ right: 20 }}
        layout="vertical"
        data={data}
        aria-label={`Chart: ${title}`}
      >
        <XAxis {...axis} type="number" domain={[0, top]} tickFormatter={format} />
        <YAxis {...axis} type="category" dataKey="side" width={72} interval={0} />
        <Bar
          dataKey="amount"
          fill={accent}
          fillOpacity={arena.reach ? 0.55 : 1}
          barSize={18}
          radius={[0, 2, 2, 0]}
          isAnimationActive={false}
        >
          {arena.reach && (
            <ErrorBar
              dataKey="reach"
              direction="x"
              stroke="var(--color-ink)"
              isAnimationActive={false}
            />
          )}
        </Bar>
        {!isBeyond && (
          <ReferenceLine
            x={line}
            ifOverflow="extendDomain"
            stroke="var(--color-waiting)"
            strokeWidth={2}
            strokeDasharray="4 3"
          />
        )}
      </BarChart>
      <figcaption className="text-muted text-xs">
        Arena: {arena.text}. One agent: {single.text}.{' '}
        {isBeyond ? `No rate can be ${lineLabel}.` : `The dashed line is ${lineLabel}.`}
      </figcaption>
    </figure>
  );
}
