import type { GateView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { gateStates, outcomeStates } from '../ui/states';
import { formatTime } from '../ui/time';
import { type State, ToneIcon } from '../ui/tone';
import { addressOf, useNarrowing } from './narrowing';

function stateOf({ status, kind, receipt, snoozedUntil }: GateView): State {
  if (status === 'approved' && kind === 'adopt' && receipt) return outcomeStates[receipt.outcome];
  if (status !== 'open') return gateStates[status];
  return snoozedUntil
    ? { tone: 'plain', label: `Snoozed until ${formatTime(snoozedUntil, 'short')}` }
    : { tone: 'waiting', label: 'Waiting for more votes' };
}

function Line({ id }: { id: string }): ReactNode {
  const narrowing = useNarrowing();
  const { data: gate } = useQuery(useApi().gate.show.queryOptions({ id }));
  if (!gate) return null;
  const { tone, label } = stateOf(gate);
  return (
    <p
      role="status"
      aria-label="The gate before"
      className="mb-2 flex items-center gap-1.5 text-xs/5 sm:-mt-3 sm:mb-3"
    >
      <ToneIcon tone={tone} className="size-3.5" />
      <span className="shrink-0 font-medium">{label}:</span>{' '}
      <Link href={addressOf(id, narrowing)} prefetch={false} className="link truncate">
        {visibleLine(gate.title)}
      </Link>
    </p>
  );
}

/** What came of the gate that the person has just moved on from. It follows that gate as it ends. */
export function LastStep(): ReactNode {
  const after = useSearchParams().get('after');
  return after && <Line id={after} />;
}
