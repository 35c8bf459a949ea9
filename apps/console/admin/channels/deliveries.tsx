import type { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { useAddress } from '../../client/use-address';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Failure } from '../../ui/labelled';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Picker } from '../../ui/picker';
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
  { id: 'pending', label: 'Queued' },
  { id: 'sent', label: 'Sent' },
  { id: 'skipped', label: 'Skipped' },
] as const;

const states: Record<DeliveryView['status'], State> = {
  pending: { tone: 'plain', label: 'Queued' },
  sent: { tone: 'good', label: 'Sent' },
  skipped: { tone: 'plain', label: 'Skipped' },
  failed: { tone: 'bad', label: 'Failed' },
};

export function Deliveries({ project }: { project: string }): ReactNode {
  const api = useApi();
  const address = useAddress();
  const view = views.find(({ id }) => id === address.get('deliveries'))?.id ?? 'all';
  const { data: all = [] } = useQuery(api.delivery.channels.queryOptions());
  const channels = all.filter((each) => each.project === project).map(({ name }) => name);
  const channel = channels.find((name) => name === address.get('channel'));
  const [offset, setOffset] = useState(0);
  const narrow = (changes: Record<string, string>): void => {
    address.set(changes);
    setOffset(0);
  };
  const status = view === 'all' || view === 'failing' ? undefined : view;
  const { data, error, refetch } = useQuery(
    api.delivery.list.queryOptions(
      { project, channel, status, failing: view === 'failing', offset, limit: pageSize + 1 },
      { refetchInterval: refreshEveryMs, placeholderData: keepPreviousData },
    ),
  );
  return (
    <Section title="Deliveries">
      <div className="flex flex-wrap gap-2">
        <Segments
          label="Deliveries to show"
          options={views}
          value={view}
          onChange={(id) => narrow({ deliveries: id })}
        />
        {channels.length > 1 && (
          <Picker
            label="Channel"
            every="Every channel"
            options={channels}
            value={channel ?? ''}
            onChange={(name) => narrow({ channel: name })}
          />
        )}
      </div>
      {data ? (
        <ul className="panel divide-y">
          {data.slice(0, pageSize).map((delivery) => (
            <DeliveryRow key={delivery.id} delivery={delivery} />
          ))}
          {data.length === 0 && (
            <li className="p-4 text-muted text-sm">
              {view === 'all' ? 'None in the last 30 days.' : 'None matches.'}
            </li>
          )}
        </ul>
      ) : (
        <Pending what="the deliveries" error={error} retry={refetch} />
      )}
      <div className="flex gap-2 empty:hidden">
        {offset > 0 && (
          <Button size="small" onClick={() => setOffset(offset - pageSize)}>
            Newer
          </Button>
        )}
        {data && data.length > pageSize && (
          <Button size="small" onClick={() => setOffset(offset + pageSize)}>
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
