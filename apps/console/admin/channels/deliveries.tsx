import type { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Failure } from '../../ui/labelled';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Segments } from '../../ui/segments';
import { Ago, Time } from '../../ui/time';
import { Badge, type State } from '../../ui/tone';
import { Untrusted } from '../../ui/untrusted';

/** A delivery changes with no Goal's event to announce it. */
export const refreshEveryMs = 3000;
const pageSize = 10;

const views = [
  { id: 'all', label: 'All' },
  { id: 'failing', label: 'Failing' },
] as const;

const states: Record<DeliveryView['status'], State> = {
  pending: { tone: 'plain', label: 'Queued' },
  sent: { tone: 'good', label: 'Sent' },
  skipped: { tone: 'plain', label: 'Skipped' },
  failed: { tone: 'bad', label: 'Failed' },
};

export function Deliveries({ project }: { project: string }): ReactNode {
  const [{ view, offset }, show] = useState<{ view: 'all' | 'failing'; offset: number }>({
    view: 'all',
    offset: 0,
  });
  const { data, error, refetch } = useQuery(
    useApi().delivery.list.queryOptions(
      { project, failing: view === 'failing', offset, limit: pageSize + 1 },
      { refetchInterval: refreshEveryMs, placeholderData: keepPreviousData },
    ),
  );
  const choice = (
    <Segments
      label="Deliveries to show"
      options={views}
      value={view}
      onChange={(id) => show({ view: id, offset: 0 })}
    />
  );
  return (
    <Section title="Deliveries" aside={choice}>
      {data ? (
        <ul className="panel divide-y">
          {data.slice(0, pageSize).map((delivery) => (
            <DeliveryRow key={delivery.id} delivery={delivery} />
          ))}
          {data.length === 0 && (
            <li className="p-4 text-muted text-sm">
              {view === 'all' ? 'None in the last 30 days.' : 'None is failing.'}
            </li>
          )}
        </ul>
      ) : (
        <Pending what="the deliveries" error={error} retry={refetch} />
      )}
      <div className="flex gap-2 empty:hidden">
        {offset > 0 && (
          <Button size="small" onClick={() => show({ view, offset: offset - pageSize })}>
            Newer
          </Button>
        )}
        {data && data.length > pageSize && (
          <Button size="small" onClick={() => show({ view, offset: offset + pageSize })}>
            Older
          </Button>
        )}
      </div>
    </Section>
  );
}

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const { id, status, error, reason, nextAttemptAt } = delivery;
  const resend = useMutation(useApi().delivery.resend.mutationOptions(useRefresh()));
  const state: State =
    status === 'pending' && error ? { tone: 'waiting', label: 'Retrying' } : states[status];
  return (
    <li className="space-y-1.5 px-4 py-2.5 text-sm">
      <div className="flex items-start gap-3">
        <div className="w-20 shrink-0">
          <Badge {...state} />
        </div>
        <p className="wrap-anywhere min-w-0 flex-1">
          <Link href={delivery.path} prefetch={false} className="link">
            {delivery.event}
          </Link>{' '}
          to <Untrusted>{delivery.recipient}</Untrusted>{' '}
          <span className="text-muted">by {delivery.channel}</span>
        </p>
        <span className="text-muted text-xs/5">
          <Ago at={delivery.createdAt} />
        </span>
      </div>
      {reason && <p className="text-muted sm:pl-23">{reason}</p>}
      {error && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 sm:pl-23">
          <p className="wrap-anywhere min-w-0 flex-1 basis-64">
            <span className="text-bad">
              <Untrusted>{error}</Untrusted>
            </span>{' '}
            <span className="text-muted">
              ({plural(delivery.attempts, 'attempt')}
              {nextAttemptAt && (
                <>
                  ; the next at <Time at={nextAttemptAt} format="clock" />
                </>
              )}
              )
            </span>
          </p>
          <Button size="small" disabled={resend.isPending} onClick={() => resend.mutate({ id })}>
            Send again
          </Button>
        </div>
      )}
      <Failure error={resend.error} />
    </li>
  );
}
