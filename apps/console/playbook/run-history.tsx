import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import type { PlaybookRunView } from '@countersign/workflows/protocol/playbook-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatUsd, plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { PAGE_SIZE, useListState } from '../client/use-list-state';
import type { Address } from '../pipeline/addresses';
import { CauseWords } from '../pipeline/started-by';
import { Values } from '../pipeline/values';
import { Disclosure } from '../ui/disclosure';
import { Pager } from '../ui/list-controls';
import { Nothing } from '../ui/nothing';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Excerpt } from '../ui/points';
import { Segments } from '../ui/segments';
import { Ago } from '../ui/time';
import { Badge } from '../ui/tone';
import { Sentence } from '../ui/untrusted';
import { runState } from './wording';

const filters = [
  { id: 'all', label: 'All' },
  { id: 'started', label: 'Started' },
  { id: 'queued', label: 'Queued' },
  { id: 'skipped', label: 'Skipped' },
] as const;

function RunRow({ run }: { run: PlaybookRunView }): ReactNode {
  const { goal, progress, version, inputs } = run;
  const usd = progress?.usd ?? 0;
  return (
    <li className="space-y-0.5 px-3 py-2.5 text-sm sm:px-4">
      <div className="flex items-start justify-between gap-3">
        {progress ? (
          <Link
            href={`/goals/${goal}`}
            prefetch={false}
            className="link min-w-0 font-medium text-base"
          >
            {visibleLine(progress.title)}
          </Link>
        ) : (
          <p className="font-medium text-base">No Goal{run.status === 'queued' && ' yet'}</p>
        )}
        <Badge {...runState(run)} />
      </div>
      {progress?.reason && <Excerpt>{progress.reason}</Excerpt>}
      {!progress && run.reason && (
        <p>
          <Sentence>{run.reason}</Sentence>
        </p>
      )}
      <p className="text-muted">
        Asked <Ago at={run.askedAt} /> by <CauseWords cause={run.cause} project={run.project} />
        {version !== null && ` · v${version}`}
        {usd > 0 && ` · ${formatUsd(Math.round(usd * MICRO_USD_PER_USD))}`}
      </p>
      {Object.keys(inputs).length > 0 && (
        <Disclosure label="Inputs">
          <Values of={inputs} />
        </Disclosure>
      )}
    </li>
  );
}

export function RunHistory({ project, name }: Address): ReactNode {
  const list = useListState(filters);
  const status = list.filter === 'all' ? undefined : list.filter;
  const { data, error, refetch } = useQuery(
    useApi().playbook.runs.queryOptions(
      { project, name, status, offset: list.paging.offset, limit: PAGE_SIZE },
      { ...polled, placeholderData: keepPreviousData },
    ),
  );
  return (
    <Section title="History" aside={data && plural(data.total, 'run')}>
      <Segments
        label="Runs to show"
        options={filters}
        value={list.filter}
        onChange={(filter) => list.update({ filter })}
      />
      {!data && <Pending what="the runs" error={error} retry={refetch} />}
      {data?.runs.length === 0 && (
        <Nothing>
          {status || list.page > 1
            ? 'None here. Choose All to see every run.'
            : 'No run yet. Start one, or wait for a trigger. Skips are listed too, with their reasons.'}
        </Nothing>
      )}
      <ul className="panel divide-y empty:hidden">
        {data?.runs.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ul>
      <Pager list={list} more={(data?.total ?? 0) > list.page * PAGE_SIZE} />
    </Section>
  );
}
