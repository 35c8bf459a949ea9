import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { PAGE_SIZE, useListState } from '../client/use-list-state';
import { ListTools, NoMatch, Pager } from '../ui/list-controls';
import { Nothing } from '../ui/nothing';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { DecisionRow } from './decision-row';

const filters = [
  { id: 'all', label: 'All' },
  { id: 'escalate', label: 'Escalate' },
  { id: 'advise', label: 'Advise' },
  { id: 'report', label: 'Report' },
  { id: 'observe', label: 'Silent' },
] as const;

export function Decisions({ round }: { round: RoundView }): ReactNode {
  const list = useListState(filters);
  const chosen = list.filter === 'all' ? undefined : list.filter;
  // A search reads every decision, and they never change, so it is not repeated on a timer.
  const { data, error, refetch } = useQuery(
    useApi().watch.round.queryOptions(
      { id: round.id, chosen, ...list.paging, limit: PAGE_SIZE },
      { placeholderData: keepPreviousData, meta: { immutable: true } },
    ),
  );
  // What the Round's own poll knows of an object is newer.
  const page = data && { ...data, objects: [...round.objects, ...data.objects] };
  const nothing =
    list.search || list.page > 1 ? (
      <div className="panel">
        <NoMatch list={list} />
      </div>
    ) : (
      <Nothing>No decision of this Round went that way. Choose All to see the others.</Nothing>
    );
  return (
    <Section title="Every decision" id="decisions" aside={page && plural(page.total, 'decision')}>
      <ListTools
        filterLabel="Decisions to show"
        searchLabel="Search by object"
        filters={filters}
        list={list}
      />
      {!page && <Pending what="the decisions" error={error} retry={refetch} />}
      {page?.decisions.length === 0 && nothing}
      <ul className="panel divide-y empty:hidden">
        {page?.decisions.map((decision) => (
          <DecisionRow key={decision.object} round={page} decision={decision} atHand={false} />
        ))}
      </ul>
      <Pager list={list} more={Boolean(page?.nextOffset)} />
    </Section>
  );
}
