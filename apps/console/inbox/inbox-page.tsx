'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { AlarmClock, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { PAGE_SIZE, useListState } from '../client/use-list-state';
import { StartAGoal } from '../goal/start-a-goal';
import { Empty } from '../ui/empty';
import { ListFooter, ListHeader, NoMatch } from '../ui/list-controls';
import { Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { GateList } from './gate-list';

const filters = [
  { id: 'mine', label: 'To decide' },
  { id: 'snoozed', label: 'Snoozed' },
  { id: 'all', label: 'All' },
] as const;

const inputs = { mine: { mine: true }, snoozed: { mine: true, snoozed: true }, all: { all: true } };

function Nothing({ filter }: { filter: keyof typeof inputs }): ReactNode {
  if (filter === 'snoozed') {
    return (
      <Empty icon={AlarmClock} title="Nothing is snoozed">
        <p>Snooze a gate to put it aside. It comes back before its deadline.</p>
      </Empty>
    );
  }
  return (
    <Empty icon={Inbox} title={filter === 'mine' ? 'Nothing is waiting for you' : 'No gates yet'}>
      <StartAGoal>A gate appears here when a Goal needs a decision.</StartAGoal>
    </Empty>
  );
}

export function InboxPage(): ReactNode {
  const list = useListState(filters);
  const {
    data: gates,
    error,
    refetch,
  } = useQuery(
    useApi().gate.list.queryOptions(
      { ...inputs[list.filter], ...list.paging },
      { placeholderData: keepPreviousData },
    ),
  );
  const snoozable = list.filter !== 'all';
  return (
    <Page title="Inbox">
      <ListHeader title="Inbox" searchLabel="Search gates" filters={filters} list={list} />
      {!gates && <Pending what="the gates" error={error} retry={refetch} />}
      {gates?.length === 0 && (
        <div className="panel">
          {list.search || list.page > 1 ? (
            <NoMatch list={list} />
          ) : (
            <Nothing filter={list.filter} />
          )}
        </div>
      )}
      {gates && gates.length > 0 && (
        <>
          <GateList gates={gates.slice(0, PAGE_SIZE)} snoozable={snoozable} />
          <ListFooter
            list={list}
            fetched={gates.length}
            hints={snoozable ? [[['s'], 'snooze']] : []}
          />
        </>
      )}
    </Page>
  );
}
