'use client';

import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { AlarmClock, Inbox, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useAddress } from '../client/use-address';
import { type ListState, PAGE_SIZE, useListState } from '../client/use-list-state';
import { StartAGoal } from '../goal/start-a-goal';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { ListFooter, ListTools, NoMatch } from '../ui/list-controls';
import { Heading, Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { GettingStarted } from '../welcome/getting-started';
import { Filters } from './filters';
import { GateList } from './gate-list';
import { LastStep } from './last-step';
import { useNarrowing } from './narrowing';

const views = [
  { id: 'mine', label: 'To decide' },
  { id: 'snoozed', label: 'Snoozed' },
  { id: 'all', label: 'All' },
] as const;

type View = (typeof views)[number]['id'];

const inputs = { mine: { mine: true }, snoozed: { mine: true, snoozed: true }, all: { all: true } };

function Nothing({ filter }: { filter: View }): ReactNode {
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

function NothingMatches(): ReactNode {
  const { set } = useAddress();
  return (
    <Empty icon={SearchX} title="Nothing matches">
      <Button onClick={() => set({ search: '', kind: '', project: '' })}>Clear the filters</Button>
    </Empty>
  );
}

function Count({ snoozed }: { snoozed: boolean }): ReactNode {
  const { data } = useQuery(
    useApi().gate.inbox.queryOptions(
      { ...useNarrowing(), snoozed },
      { placeholderData: keepPreviousData },
    ),
  );
  return (
    <p role="status" className="text-muted text-sm tabular-nums">
      {data &&
        data.count > 0 &&
        `${plural(data.count, 'gate')} ${snoozed ? 'snoozed' : 'to decide'}`}
    </p>
  );
}

function Toolbar({ list }: { list: ListState<View> }): ReactNode {
  return (
    <>
      <div className="mb-3 flex items-baseline gap-3">
        <Heading>Inbox</Heading>
        {list.filter !== 'all' && <Count snoozed={list.filter === 'snoozed'} />}
      </div>
      <GettingStarted />
      <div className="mb-3">
        <ListTools searchLabel="Search gates" filters={views} list={list}>
          <Filters />
        </ListTools>
      </div>
    </>
  );
}

export function InboxPage(): ReactNode {
  const list = useListState(views);
  const narrowing = useNarrowing();
  const {
    data: gates,
    error,
    refetch,
  } = useQuery(
    useApi().gate.list.queryOptions(
      { ...inputs[list.filter], ...list.paging, ...narrowing },
      { placeholderData: keepPreviousData },
    ),
  );
  const snoozable = list.filter !== 'all';
  const narrowed = Object.values(narrowing).some(Boolean);
  const nothing = narrowed ? <NothingMatches /> : <Nothing filter={list.filter} />;
  return (
    <Page title="Inbox">
      <LastStep />
      <Toolbar list={list} />
      {!gates && <Pending what="the gates" error={error} retry={refetch} />}
      {gates?.length === 0 && (
        <div className="panel">{list.page > 1 ? <NoMatch list={list} /> : nothing}</div>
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
