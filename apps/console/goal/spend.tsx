import type { Budget, Spend } from '@countersign/workflows/protocol/budget';
import { formatCost, formatDuration, formatUsd } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Meter } from '../ui/meter';

const count = (amount: number): string => amount.toLocaleString('en-US');

export function SpendMeters({ spent, budget }: { spent: Spend; budget: Budget }): ReactNode {
  const lines = [
    {
      label: 'Cost',
      text: formatCost(spent),
      used: spent.microUsd,
      limit: budget.microUsd,
      format: formatUsd,
    },
    { label: 'Working time', used: spent.timeMs, limit: budget.timeMs, format: formatDuration },
    { label: 'Tokens', used: spent.tokens, limit: budget.tokens, format: count },
    { label: 'Turns', used: spent.turns, limit: budget.turns, format: count },
    { label: 'Capability calls', used: spent.calls, limit: budget.calls, format: count },
    { label: 'Model calls', used: spent.modelCalls, limit: null, format: count },
  ];
  return (
    <ul className="space-y-2 text-sm">
      {lines.map(({ label, text, used, limit, format }) => (
        <li key={label} className="space-y-1">
          <p className="flex justify-between gap-3">
            <span className="shrink-0 text-muted">{label}</span>
            <span className="text-right tabular-nums">
              {text ?? format(used)}
              {limit !== null && <span className="text-muted"> of {format(limit)}</span>}
            </span>
          </p>
          {limit !== null && <Meter used={used} limit={limit} />}
        </li>
      ))}
    </ul>
  );
}
