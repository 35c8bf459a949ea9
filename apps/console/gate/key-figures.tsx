import type { GateView } from '@countersign/workflows/protocol/views';
import { formatCost, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { LineCounts } from '../diff/line-counts';
import { Meter } from '../ui/meter';
import { Time, TimeLeft } from '../ui/time';

interface Props {
  label: string;
  below?: ReactNode;
  children: ReactNode;
}

function Figure({ label, below, children }: Props): ReactNode {
  return (
    <div className="min-w-0 flex-auto px-3 py-1.5 sm:flex-1 sm:px-4 sm:py-2.5">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="font-medium text-sm tabular-nums sm:text-base">{children}</dd>
      {below && <dd className="text-muted text-xs">{below}</dd>}
    </div>
  );
}

/** The cost, the size and the deadline, in one strip. */
export function KeyFigures({ gate }: { gate: GateView }): ReactNode {
  const { request, artifact, spent, budget, closedAt, expiresAt } = gate;
  return (
    <dl className="flex divide-x">
      {spent && budget && (
        <Figure
          label="Cost"
          below={
            <div className="py-1.5">
              <Meter used={spent.microUsd} limit={budget.microUsd} />
            </div>
          }
        >
          {formatCost(spent)}{' '}
          <span className="font-normal text-muted">of {formatUsd(budget.microUsd)}</span>
        </Figure>
      )}
      {artifact && artifact.files.length > 0 && (
        <Figure
          label={'plan' in request ? 'Change' : 'So far'}
          below={<LineCounts files={artifact.files} />}
        >
          <a href="#diff" className="link">
            {plural(artifact.files.length, 'file')}
          </a>
        </Figure>
      )}
      {closedAt ? (
        <Figure label="Closed">
          <Time at={closedAt} format="short" />
        </Figure>
      ) : (
        <Figure label="Deadline" below={<Time at={expiresAt} format="short" />}>
          <TimeLeft until={expiresAt} />
        </Figure>
      )}
    </dl>
  );
}
