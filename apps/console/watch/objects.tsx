import type { ObjectView, WatchView } from '@countersign/workflows/protocol/watch-views';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { LONGEST_SEARCH, PAGE_SIZE, useListState } from '../client/use-list-state';
import { ListTools, NoMatch, Pager } from '../ui/list-controls';
import { Nothing } from '../ui/nothing';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Ago } from '../ui/time';
import { Badge } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { ObjectActions } from './object-actions';
import { formatCount, formatScore, objectStates } from './wording';

const filters = [
  { id: 'open', label: 'Open' },
  { id: 'acknowledged', label: 'Acknowledged' },
  { id: 'closed', label: 'Closed' },
  { id: 'all', label: 'All' },
] as const;

const owedWords: Record<NonNullable<ObjectView['owed']>, string> = {
  digest: 'waits for the digest',
  cooldown: 'waits for its cooldown',
  retry: 'an act is unconfirmed, and is tried again',
};

function decisionPath(round: string, object: string): string {
  return `/rounds/${round}?${new URLSearchParams({ search: object.slice(0, LONGEST_SEARCH) })}#decisions`;
}

function ObjectRow({ watch, item }: { watch: WatchView; item: ObjectView }): ReactNode {
  const { object, caption, status, level, score, reportedAt, owed, by, feedback } = item;
  const notes = [
    owed && owedWords[owed],
    status !== 'open' && `${status} by ${by ?? 'a Round'}`,
    feedback && !watch.canOperate && `marked ${feedback}`,
  ];
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-3 py-2.5 sm:px-4">
      <div className="min-w-0 flex-1 basis-64">
        <p className="flex items-start gap-2 font-medium">
          <span className="line-clamp-3 min-w-0">
            <Untrusted>{object}</Untrusted>
          </span>
          <Badge {...objectStates[status]} />
        </p>
        {caption && (
          <p className="line-clamp-2 text-sm">
            <Untrusted>{caption}</Untrusted>
          </p>
        )}
        <p className="text-muted text-sm">
          <span className="text-ink">{level}</span>
          {score !== null && ` · score ${formatScore(score)}`} ·{' '}
          {reportedAt ? 'reported' : 'opened'} <Ago at={reportedAt ?? item.openedAt} />
          <Untrusted>{notes.map((note) => (note ? ` · ${note}` : '')).join('')}</Untrusted>
          {item.round && (
            <>
              {' · '}
              <Link href={decisionPath(item.round, object)} className="link">
                See the decision
              </Link>
            </>
          )}
        </p>
      </div>
      {watch.canOperate && <ObjectActions watch={watch} item={item} />}
    </li>
  );
}

export function Objects({ watch }: { watch: WatchView }): ReactNode {
  const { project, name } = watch;
  const list = useListState(filters);
  const status = list.filter === 'all' ? undefined : list.filter;
  const { data, error, refetch } = useQuery(
    useApi().watch.objects.queryOptions(
      { project, name, status, ...list.paging },
      { ...polled, placeholderData: keepPreviousData },
    ),
  );
  const nothing =
    list.search || list.page > 1 ? (
      <div className="panel">
        <NoMatch list={list} />
      </div>
    ) : (
      <Nothing>
        {status ? `None is ${status}.` : 'None yet.'} An object opens when a Round finds it at a
        level, and stays open until a person or a verified Round closes it.
      </Nothing>
    );
  return (
    <Section title="Objects" aside={data && formatCount(data.total)}>
      <ListTools
        filterLabel="Objects to show"
        searchLabel="Search objects"
        filters={filters}
        list={list}
      />
      {!data && <Pending what="the objects" error={error} retry={refetch} />}
      {data?.objects.length === 0 && nothing}
      <ul className="panel divide-y empty:hidden">
        {data?.objects.slice(0, PAGE_SIZE).map((item) => (
          <ObjectRow key={item.object} watch={watch} item={item} />
        ))}
      </ul>
      <Pager list={list} more={(data?.objects.length ?? 0) > PAGE_SIZE} label="Pages of objects" />
    </Section>
  );
}
