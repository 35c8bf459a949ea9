import type { ChannelView } from '@countersign/workflows/protocol/delivery';
import type { PauseView } from '@countersign/workflows/protocol/pause';
import type { ServiceStatus } from '@countersign/workflows/protocol/service-status';
import type { WiderBudgetView } from '@countersign/workflows/protocol/wider-budget';
import { sharesOf, WARNING_SHARE } from '@countersign/workflows/rules/budget-caps';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { polled } from '../../client/polling';
import { ButtonLink } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Pending } from '../../ui/pending';
import { Ago } from '../../ui/time';
import { Sentence } from '../../ui/untrusted';

interface Concern {
  tone: 'bad' | 'waiting';
  text: string;
  link?: { href: string; label: string };
}

function concernsOfService({ workers, undelivered, stranded }: ServiceStatus): Concern[] {
  const concerns: Concern[] = [];
  if (workers === 0) {
    const text =
      'No worker is connected. Goals and votes are stored, but nothing runs. On the service’s machine, see `countersign status` and its logs.';
    concerns.push({ tone: 'bad', text });
  }
  if (undelivered > 0) {
    const text = `${plural(undelivered, 'message')} could not be handed to Temporal yet. None is lost, and workers keep trying.`;
    concerns.push({ tone: 'bad', text });
  }
  if (stranded > 0) {
    const text = `Too few people are left to approve ${plural(stranded, 'gate')}. Add an approver, or override.`;
    concerns.push({ tone: 'waiting', text, link: { href: '/admin/people', label: 'People' } });
  }
  return concerns;
}

function concernsOfPauses(pauses: PauseView[]): Concern[] {
  if (pauses.length === 0) return [];
  const isWhole = pauses.some(({ scope }) => scope === 'organization');
  return [{ tone: 'waiting', text: `${isWhole ? 'Everything' : 'Some work'} is paused.` }];
}

function concernsOfBudget(budget: WiderBudgetView): Concern[] {
  const share = sharesOf(budget)[0]?.share ?? 0;
  if (share < WARNING_SHARE) return [];
  const text = `The budget "${budget.definition.name}" is ${share >= 1 ? '' : `${Math.floor(share * 100)}% `}spent.`;
  return [
    {
      tone: share >= 1 ? 'bad' : 'waiting',
      text,
      link: { href: '/admin/budgets', label: 'Budgets' },
    },
  ];
}

function concernsOfChannel({ project, name, failing }: ChannelView): Concern[] {
  if (failing === 0) return [];
  const text = `The channel "${name}" is failing to send ${plural(failing, 'message')}.`;
  return [
    {
      tone: 'waiting',
      text,
      link: { href: `/admin/channels?project=${project}`, label: 'Channels' },
    },
  ];
}

function Figures({ workers, running, open, checkpointAt }: ServiceStatus): ReactNode {
  const figures = {
    'Workers connected': workers,
    'Goals running': running,
    'Gates open': open,
    'Ledger last signed': checkpointAt ? <Ago at={checkpointAt} /> : 'Not yet',
  };
  return (
    <dl className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      {Object.entries(figures).map(([label, figure]) => (
        <div key={label} className="panel px-4 py-3">
          <dt className="text-muted text-sm">{label}</dt>
          <dd className="font-semibold text-xl tabular-nums tracking-tight">{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Whether the service runs, and whatever an admin should see to. */
export function Standing(): ReactNode {
  const api = useApi();
  const status = useQuery(api.service.status.queryOptions(undefined, polled));
  const budgets = useQuery(api.budget.list.queryOptions());
  const channels = useQuery(api.delivery.channels.queryOptions(undefined, polled));
  const { data: pauses = [] } = useQuery(api.pause.list.queryOptions());
  // An earlier "all is well" must not outlast a service that has stopped answering.
  const failed = [status, budgets, channels].find(({ error }) => error);
  if (failed || !status.data || !budgets.data || !channels.data) {
    return <Pending what="the status" error={failed?.error} retry={() => failed?.refetch()} />;
  }
  const concerns = [
    ...concernsOfService(status.data),
    ...concernsOfPauses(pauses),
    ...budgets.data.flatMap(concernsOfBudget),
    ...channels.data.flatMap(concernsOfChannel),
  ];
  return (
    <section aria-label="Status" className="space-y-3">
      {concerns.length === 0 && <Notice tone="good">The service is ready.</Notice>}
      {concerns.map(({ tone, text, link }) => (
        <Notice
          key={`${text} ${link?.href}`}
          tone={tone}
          action={
            link && (
              <ButtonLink size="small" href={link.href} prefetch={false}>
                {link.label}
              </ButtonLink>
            )
          }
        >
          <Sentence>{text}</Sentence>
        </Notice>
      ))}
      <Figures {...status.data} />
    </section>
  );
}
