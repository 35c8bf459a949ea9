import { Dimension } from '@countersign/workflows/protocol/budget';
import { fieldOf, formatAmount } from '@countersign/workflows/rules/budget-caps';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Segments } from '../../ui/segments';
import { DaysChart } from './charts';
import { dimensionLabels } from './dimension-labels';

const options = Dimension.options.map((id) => ({ id, label: dimensionLabels[id] }));

export function DailySpend(): ReactNode {
  const { data, error, refetch } = useQuery(useApi().budget.days.queryOptions({}));
  const [dimension, setDimension] = useState<Dimension>('usd');
  const amounts = data?.days.map((day) => day[fieldOf[dimension]]) ?? [];
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  return (
    <Section
      title="Spend by day"
      aside={
        <Segments
          label="What to count"
          options={options}
          value={dimension}
          onChange={setDimension}
        />
      }
    >
      {data ? (
        <div className="panel space-y-3 p-4">
          <p className="text-muted text-sm tabular-nums">
            <span className="font-semibold text-ink">
              {formatAmount(dimension, amounts.at(-1) ?? 0)}
            </span>{' '}
            today, and {formatAmount(dimension, total)} in {amounts.length} days ({data.timezone}).
          </p>
          {total > 0 && <DaysChart days={data.days} dimension={dimension} />}
        </div>
      ) : (
        <Pending what="the spend" error={error} retry={refetch} />
      )}
    </Section>
  );
}
