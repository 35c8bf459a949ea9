import type { Paging } from '@countersign/workflows/protocol/views';
import { useSearchParams } from 'next/navigation';
import { useAddress } from './use-address';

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

export function pageNumber(text: string): number {
  return Math.min(Math.max(Number.parseInt(text, 10) || 1, 1), LAST_PAGE);
}

/** A list's filter, search and page. They live in the address, so Back and links keep them. */
export function useListState<Filter extends string>(
  filters: readonly [{ id: Filter }, ...{ id: Filter }[]],
): ListState<Filter> {
  const query = useSearchParams();
  const address = useAddress();
  const filter = (filters.find(({ id }) => id === query.get('show')) ?? filters[0]).id;
  const search = (query.get('search') ?? '').replaceAll('\0', '').slice(0, LONGEST_SEARCH);
  const page = pageNumber(address.get('page'));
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
      address.set({
        show: next.filter === filters[0].id ? '' : next.filter,
        search: next.search,
        page: next.page > 1 ? String(next.page) : '',
      });
    },
  };
}
