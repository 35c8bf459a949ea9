import type { Paging } from '@countersign/workflows/protocol/views';
import { useSearchParams } from 'next/navigation';

export const PAGE_SIZE = 25;
export const LONGEST_SEARCH = 200;
const LAST_PAGE = 100_000;

export interface ListState<Filter extends string> {
  filter: Filter;
  search: string;
  page: number;
  /** Asks for one row more than a page holds, which tells whether there is a next page. */
  paging: Paging;
  update(change: { filter?: Filter; search?: string; page?: number }): void;
}

/** A list's filter, search and page. They live in the address, so Back and links keep them. */
export function useListState<Filter extends string>(
  filters: readonly [{ id: Filter }, ...{ id: Filter }[]],
): ListState<Filter> {
  const query = useSearchParams();
  const filter = (filters.find(({ id }) => id === query.get('show')) ?? filters[0]).id;
  const search = (query.get('search') ?? '').slice(0, LONGEST_SEARCH);
  const page = Math.min(Math.max(Number.parseInt(query.get('page') ?? '', 10) || 1, 1), LAST_PAGE);
  return {
    filter,
    search,
    page,
    paging: {
      search: search.trim() || undefined,
      offset: (page - 1) * PAGE_SIZE,
      limit: PAGE_SIZE + 1,
    },
    update: (change) => {
      const next = { filter, search, page: 1, ...change };
      const address = new URL(location.href);
      for (const name of ['show', 'search', 'page']) address.searchParams.delete(name);
      if (next.filter !== filters[0].id) address.searchParams.set('show', next.filter);
      if (next.search) address.searchParams.set('search', next.search);
      if (next.page > 1) address.searchParams.set('page', String(next.page));
      history.replaceState(null, '', address);
    },
  };
}
