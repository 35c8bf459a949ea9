'use client';

import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { GoalSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatCost } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { SearchX, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { PAGE_SIZE, useListState } from '../client/use-list-state';
import { Empty } from '../ui/empty';
import { ListFooter, ListHeader, NoMatch } from '../ui/list-controls';
import { Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { Row, RowLink, useRowCursor } from '../ui/rows';
import { goalState } from '../ui/states';
import { Ago } from '../ui/time';
import { ToneIcon, toneText } from '../ui/tone';
import { GettingStarted } from '../welcome/getting-started';
import { ClearNarrowing, isNarrowed, NarrowingBar, useNarrowing } from './narrowing';
import { StartAGoal } from './start-a-goal';

const filters = [
  { id: 'all', label: 'All' },
  { id: 'running', label: 'Running' },
  { id: 'waiting', label: 'Waiting' },
  { id: 'closed', label: 'Closed' },
] as const;

function GoalRow({ goal }: { goal: GoalSummary }): ReactNode {
  const { tone, label } = goalState(goal);
  return (
    <RowLink href={`/goals/${goal.id}`}>
      <ToneIcon tone={tone} className="mt-0.75 size-4" />
      <div className="min-w-0 flex-1 items-center gap-4 md:flex">
        <p className="min-w-0 flex-1 truncate font-medium">
          {visibleLine(goal.title)}
          {goal.project !== DEFAULT_PROJECT && (
            <span className="ml-2 font-normal text-muted text-sm">{goal.project}</span>
          )}
        </p>
        <p className="flex gap-3 text-muted text-xs/5 md:gap-4 md:text-sm">
          <span className={`shrink-0 md:w-24 ${toneText[tone]}`}>{label}</span>
          <span className="truncate md:w-28">{visibleLine(goal.requester.name)}</span>
          <span
            className="truncate tabular-nums md:w-20 md:text-right"
            title={formatCost(goal.spent)}
          >
            {formatCost(goal.spent)}
          </span>
          <span className="shrink-0 md:w-22 md:text-right">
            <Ago at={goal.submittedAt} />
          </span>
        </p>
      </div>
    </RowLink>
  );
}

function GoalList({ goals }: { goals: GoalSummary[] }): ReactNode {
  const cursor = useRowCursor(goals.map(({ id }) => id));
  return (
    <ul ref={cursor.list} aria-label="Goals" className="panel divide-y overflow-clip">
      {goals.map((goal, place) => (
        <Row key={goal.id} current={place === cursor.place} onFocus={() => cursor.mark(place)}>
          <GoalRow goal={goal} />
        </Row>
      ))}
    </ul>
  );
}

export function GoalsPage(): ReactNode {
  const list = useListState(filters);
  const narrowing = useNarrowing();
  const status = list.filter === 'all' ? undefined : list.filter;
  const {
    data: goals,
    error,
    refetch,
  } = useQuery(
    useApi().goal.list.queryOptions(
      { status, ...narrowing, ...list.paging },
      { placeholderData: keepPreviousData },
    ),
  );
  const nothing = isNarrowed(narrowing) ? (
    <Empty icon={SearchX} title="No Goal fits these filters">
      <ClearNarrowing variant="plain" />
    </Empty>
  ) : (
    <Empty icon={Target} title={status ? `No Goal is ${status}` : 'No Goals yet'}>
      <StartAGoal>A Goal is a piece of work for an agent.</StartAGoal>
    </Empty>
  );
  return (
    <Page title="Goals">
      <GettingStarted />
      <ListHeader title="Goals" searchLabel="Search Goals" filters={filters} list={list}>
        <NarrowingBar goals={goals ?? []} />
      </ListHeader>
      {!goals && <Pending what="the Goals" error={error} retry={refetch} />}
      {goals?.length === 0 && (
        <div className="panel">
          {list.search || list.page > 1 ? <NoMatch list={list} /> : nothing}
        </div>
      )}
      {goals && goals.length > 0 && (
        <>
          <GoalList goals={goals.slice(0, PAGE_SIZE)} />
          <ListFooter list={list} fetched={goals.length} />
        </>
      )}
    </Page>
  );
}
