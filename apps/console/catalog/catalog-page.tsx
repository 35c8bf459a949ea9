'use client';

import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { CatalogRow, Filters } from '@countersign/workflows/protocol/search';
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { type ListState, PAGE_SIZE, useListState } from '../client/use-list-state';
import { ButtonLink } from '../ui/button';
import { Empty } from '../ui/empty';
import { ListFooter, ListTools } from '../ui/list-controls';
import { Heading, Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { catalogAddress } from './addresses';
import { CapabilityList } from './capability-list';
import { Narrowing } from './narrowing';

const MOST_HITS = 50;

const types = [
  { id: 'all', label: 'All' },
  { id: 'read', label: 'Reads' },
  { id: 'write', label: 'Writes' },
] as const;

export function CatalogPage(): ReactNode {
  const list = useListState(types);
  const { data, error, refetch } = useQuery(useApi().project.list.queryOptions());
  const projects = data?.map(({ name }) => name) ?? [];
  const asked = useSearchParams().get('project') ?? DEFAULT_PROJECT;
  const project = projects.includes(asked) ? asked : projects[0];
  return (
    <Page title="Catalog">
      <Heading className="mb-3">Catalog</Heading>
      {project ? (
        <Catalog key={project} project={project} projects={projects} list={list} />
      ) : (
        <Pending what="the projects" error={error} retry={refetch} />
      )}
    </Page>
  );
}

interface Props {
  project: string;
  projects: string[];
  list: ListState<(typeof types)[number]['id']>;
}

function Catalog({ project, projects, list }: Props): ReactNode {
  const address = useSearchParams();
  const filters: Filters = {
    type: list.filter === 'all' ? undefined : list.filter,
    category: address.get('category') ?? undefined,
    applicableOnly: address.has('ready'),
  };
  const { data: rows, error, refetch } = useRows({ ...filters, project }, list);
  return (
    <>
      <div className="mb-3">
        <ListTools searchLabel="Say what is needed" filters={types} list={list}>
          <Narrowing project={project} projects={projects} filters={filters} />
        </ListTools>
      </div>
      {!rows && <Pending what="the catalog" error={error} retry={refetch} />}
      {rows?.length === 0 && (
        <div className="panel">
          <Empty icon={SearchX} title="Nothing fits">
            Try other words, or fewer filters.
            <ButtonLink href={catalogAddress(project)}>Show the whole catalog</ButtonLink>
          </Empty>
        </div>
      )}
      {rows && rows.length > 0 && (
        <>
          <CapabilityList project={project} rows={rows.slice(0, PAGE_SIZE)} />
          <ListFooter list={list} fetched={rows.length} />
        </>
      )}
    </>
  );
}

/** A page of the hits if something is searched for, and otherwise of the whole list. */
function useRows(
  filters: Filters & { project: string },
  { paging: { search, offset, limit } }: ListState<string>,
): UseQueryResult<CatalogRow[], unknown> {
  const { catalog } = useApi();
  const listed = useQuery(
    catalog.list.queryOptions(
      { ...filters, offset, limit },
      { placeholderData: keepPreviousData, enabled: !search },
    ),
  );
  const found = useQuery(
    catalog.search.queryOptions(
      { ...filters, query: search ?? '', limit: MOST_HITS },
      {
        placeholderData: keepPreviousData,
        enabled: Boolean(search),
        select: (hits) => hits.slice(offset, offset + limit),
      },
    ),
  );
  return search ? found : listed;
}
