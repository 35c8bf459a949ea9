import { skipToken, useQuery } from '@tanstack/react-query';
import { useApi } from './api';

interface KeptText {
  text: string | undefined;
  error: unknown;
  retry(): void;
}

/** A diff or kept output. It is named by its digest, so it is fetched once. */
export function useText(goalId: string, digest: string | undefined): KeptText {
  const query = useQuery(
    useApi().goal.text.queryOptions(digest ? { id: goalId, digest } : skipToken, {
      staleTime: Number.POSITIVE_INFINITY,
      meta: { immutable: true },
    }),
  );
  return { text: query.data?.text, error: query.error, retry: () => void query.refetch() };
}
