import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type ListState, LONGEST_SEARCH, PAGE_SIZE } from '../client/use-list-state';
import { useShortcuts } from '../client/use-shortcuts';
import { Button } from './button';
import { Empty } from './empty';
import { Heading } from './page';
import { KeyHints } from './rows';
import { Segments } from './segments';

const TYPING_PAUSE_MS = 200;

export function SearchField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(text: string): void;
}): ReactNode {
  // What was typed but is not yet in the address.
  const [typed, setTyped] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const commit = useEffectEvent(onChange);
  useShortcuts({ '/': () => input.current?.select() });
  if (typed === value) setTyped(null);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => commit(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div className="relative w-full sm:w-60">
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={LONGEST_SEARCH}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' && event.key !== 'Escape') return;
          // Hands the keyboard back to the list, which must not see this same key.
          event.preventDefault();
          event.currentTarget.blur();
        }}
        className="field h-8 pl-8 sm:text-sm"
      />
    </div>
  );
}

interface HeaderProps<Filter extends string> {
  title: string;
  searchLabel: string;
  filters: readonly { id: Filter; label: string }[];
  list: ListState<Filter>;
  /** More filters. */
  children?: ReactNode;
}

interface ToolsProps<Filter extends string> extends Omit<HeaderProps<Filter>, 'title'> {
  filterLabel?: string;
}

export function ListTools<Filter extends string>({
  filterLabel = 'Show',
  searchLabel,
  filters,
  list,
  children,
}: ToolsProps<Filter>): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Segments
        label={filterLabel}
        options={filters}
        value={list.filter}
        onChange={(filter) => list.update({ filter })}
      />
      {children}
      <span className="grow max-sm:hidden" />
      <SearchField
        label={searchLabel}
        value={list.search}
        onChange={(search) => list.update({ search })}
      />
    </div>
  );
}

export function ListHeader<Filter extends string>({
  title,
  ...tools
}: HeaderProps<Filter>): ReactNode {
  return (
    <div className="mb-3 space-y-3">
      <Heading>{title}</Heading>
      <ListTools {...tools} />
    </div>
  );
}

export function NoMatch({ list }: { list: ListState<string> }): ReactNode {
  return (
    <Empty icon={SearchX} title={list.page > 1 ? 'Nothing on this page' : 'Nothing matches'}>
      <Button onClick={() => list.update(list.page > 1 ? {} : { search: '' })}>
        {list.page > 1 ? 'Go to the first page' : 'Clear the search'}
      </Button>
    </Empty>
  );
}

type Hint = [keys: string[], meaning: string];

const commonHints: Hint[] = [
  [['j', 'k'], 'move'],
  [['Enter'], 'open'],
  [['/'], 'search'],
];

interface FooterProps {
  list: ListState<string>;
  /** How many rows came, which is one more than a page if there is a next. */
  fetched: number;
  hints?: Hint[];
}

export function ListFooter({ list, fetched, hints = [] }: FooterProps): ReactNode {
  return (
    <div className="mt-3 flex items-center text-muted">
      <KeyHints hints={[...commonHints, ...hints]} />
      <Pager list={list} more={fetched > PAGE_SIZE} />
    </div>
  );
}

interface PagerProps {
  list: { page: number; update(change: { page: number }): void };
  more: boolean;
  label?: string;
}

export function Pager({ list, more, label = 'Pages' }: PagerProps): ReactNode {
  if (list.page === 1 && !more) return null;
  return (
    <nav aria-label={label} className="ml-auto flex w-fit items-center gap-2 text-muted text-sm">
      <span className="mr-1">Page {list.page}</span>
      <Button disabled={list.page === 1} onClick={() => list.update({ page: list.page - 1 })}>
        Previous
      </Button>
      <Button disabled={!more} onClick={() => list.update({ page: list.page + 1 })}>
        Next
      </Button>
    </nav>
  );
}
