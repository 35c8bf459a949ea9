import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { CirclePlay } from 'lucide-react';
import type { ReactNode } from 'react';
import { PAGE_SIZE, useListState } from '../client/use-list-state';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { ListFooter, ListHeader, NoMatch } from '../ui/list-controls';
import { Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { Row, RowLink, useRowCursor } from '../ui/rows';
import { type Address, type PipelineKind, pipelinePath } from './addresses';

const filters = [
  { id: 'all', label: 'All' },
  { id: 'paused', label: 'Paused' },
] as const;

interface Pipeline extends Address {
  description: string | null;
  paused: unknown;
}

interface RowsProps<Item> {
  kind: PipelineKind;
  title: string;
  items: Item[];
  row(item: Item): ReactNode;
}

function Rows<Item extends Pipeline>({ kind, title, items, row }: RowsProps<Item>): ReactNode {
  const cursor = useRowCursor(items.map((item) => pipelinePath(kind, item)));
  return (
    <ul ref={cursor.list} aria-label={title} className="panel divide-y overflow-clip">
      {items.map((item, place) => {
        const path = pipelinePath(kind, item);
        return (
          <Row key={path} current={place === cursor.place} onFocus={() => cursor.mark(place)}>
            <RowLink href={path}>{row(item)}</RowLink>
          </Row>
        );
      })}
    </ul>
  );
}

interface Props<Item> extends Omit<RowsProps<Item>, 'items'> {
  query: { data: Item[] | undefined; error: unknown; refetch(): void };
  /** Shown when there are none at all. */
  children: ReactNode;
}

/** The list of Playbooks or of Watches. There are few, so the browser searches and pages them. */
export function PipelineList<Item extends Pipeline>(props: Props<Item>): ReactNode {
  const { query, children, ...rows } = props;
  const list = useListState(filters);
  const part = list.search.trim().toLowerCase();
  const found = query.data
    ?.filter(({ paused }) => list.filter === 'all' || paused)
    .filter((it) => `${it.project} ${it.name} ${it.description ?? ''}`.toLowerCase().includes(part))
    .slice(list.paging.offset);
  const unpaused = (
    <Empty icon={CirclePlay} title="None is paused">
      <Button onClick={() => list.update({ filter: 'all' })}>Show all</Button>
    </Empty>
  );
  const nothing = part || list.page > 1 ? <NoMatch list={list} /> : unpaused;
  return (
    <Page title={rows.title}>
      <ListHeader
        title={rows.title}
        searchLabel={`Search ${rows.title}`}
        filters={filters}
        list={list}
      />
      {!found && <Pending what={`the ${rows.title}`} error={query.error} retry={query.refetch} />}
      {found?.length === 0 && (
        <div className="panel">{query.data?.length === 0 ? children : nothing}</div>
      )}
      {found && found.length > 0 && (
        <>
          <Rows {...rows} items={found.slice(0, PAGE_SIZE)} />
          <ListFooter list={list} fetched={found.length} />
        </>
      )}
    </Page>
  );
}

export function PipelineName({ project, name, description }: Pipeline): ReactNode {
  return (
    <div className="min-w-0 flex-1">
      <p className="truncate font-medium">
        {name}
        {project !== DEFAULT_PROJECT && (
          <span className="font-normal text-muted"> in {project}</span>
        )}
      </p>
      {description && <p className="truncate text-muted text-sm">{visibleLine(description)}</p>}
    </div>
  );
}
