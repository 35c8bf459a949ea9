import type { Dimension } from '@countersign/workflows/protocol/budget';
import type { WiderBudgetView } from '@countersign/workflows/protocol/wider-budget';
import {
  fieldOf,
  formatAmount,
  sharesOf,
  WARNING_SHARE,
} from '@countersign/workflows/rules/budget-caps';
import { formatRenewal } from '@countersign/workflows/rules/budget-period';
import { describeScope, scopeNamed } from '@countersign/workflows/rules/budget-scope';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button';
import { Meter } from '../../ui/meter';
import { Segments } from '../../ui/segments';
import { Badge } from '../../ui/tone';
import { BurnChart } from './charts';
import { dimensionLabels } from './dimension-labels';

export function BudgetCard({
  budget,
  onEdit,
}: {
  budget: WiderBudgetView;
  onEdit(): void;
}): ReactNode {
  const { name, scope, project, period } = budget.definition;
  const [chosen, choose] = useState<Dimension>();
  const [fullest] = sharesOf(budget);
  if (!fullest) return null;
  const shares = sharesOf(budget).sort((a, b) => b.dimension.localeCompare(a.dimension));
  const shown = shares.find(({ dimension }) => dimension === chosen) ?? fullest;
  const reserved = { ...budget.reserved, timeMs: 0, turns: 0, calls: 0 };
  return (
    <li className="panel min-w-0 space-y-3 p-4 text-sm">
      <div className="flex items-start gap-2.5">
        <div className="min-w-0 grow">
          <h3 className="font-semibold text-base">{name}</h3>
          <p className="text-muted">
            Each {period}, for {describeScope(scopeNamed(scope, project))}. Renews on{' '}
            {formatRenewal(new Date(budget.renewsAt), budget.timezone)}.
          </p>
        </div>
        {fullest.share >= 1 && <Badge tone="bad" label="Spent" />}
        {fullest.share < 1 && fullest.share >= WARNING_SHARE && (
          <Badge tone="waiting" label={`${Math.floor(fullest.share * 100)}% spent`} />
        )}
        {budget.canEdit && (
          <Button size="small" className="shrink-0" aria-label={`Edit ${name}`} onClick={onEdit}>
            Edit
          </Button>
        )}
      </div>
      {shares.map(({ dimension, most }) => {
        const [spent, held] = [budget.spent[fieldOf[dimension]], reserved[fieldOf[dimension]]];
        return (
          <div key={dimension} className="space-y-1">
            <p className="flex justify-between gap-3">
              <span className="shrink-0 text-muted">{dimensionLabels[dimension]}</span>
              <span className="text-right tabular-nums">
                {formatAmount(dimension, spent)}
                <span className="text-muted">
                  {` of ${formatAmount(dimension, most)}`}
                  {held > 0 && `, and ${formatAmount(dimension, held)} reserved`}
                </span>
              </span>
            </p>
            <Meter used={spent} limit={most} />
          </div>
        );
      })}
      <BurnChart budget={budget} of={shown} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted text-xs">The dashed line is an even pace to the limit.</p>
        {shares.length > 1 && (
          <Segments
            label={`What the chart of ${name} shows`}
            options={shares.map(({ dimension: id }) => ({ id, label: dimensionLabels[id] }))}
            value={shown.dimension}
            onChange={choose}
          />
        )}
      </div>
    </li>
  );
}
