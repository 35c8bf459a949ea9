import { type Query, type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useApi } from './api';
import { followEvents } from './event-stream';

const THROTTLE_MS = 400;

/** A query's `meta.goal` narrows the events that concern it; one with none follows every Goal. */
function isConcerned(query: Query, goalIds: Set<string>): boolean {
  if (query.meta?.immutable) return query.state.status === 'error';
  const goalId = query.meta?.goal;
  return typeof goalId !== 'string' || goalIds.has(goalId) || goalIds.has('*');
}

/** One refresh at a time, so that a stream of events can neither flood nor starve the page. */
function createRefresher(queryClient: QueryClient): (goalId: string) => void {
  let changed = new Set<string>();
  let busy = false;

  async function refresh(): Promise<void> {
    if (busy || changed.size === 0) return;
    busy = true;
    const goalIds = changed;
    changed = new Set();
    const predicate = (query: Query): boolean => isConcerned(query, goalIds);
    // An answer that is already on its way may be older than the event. Let it land, and ask again.
    await queryClient.refetchQueries(
      { predicate, fetchStatus: 'fetching' },
      { cancelRefetch: false },
    );
    await queryClient.invalidateQueries({ predicate });
    setTimeout(() => {
      busy = false;
      void refresh();
    }, THROTTLE_MS);
  }

  return (goalId) => {
    changed.add(goalId);
    void refresh();
  };
}

/** Keeps every query on the page current, and says whether it can. */
export function useLive(): { connected: boolean } {
  const api = useApi();
  const queryClient = useQueryClient();
  const [connected, setConnected] = useState(true);
  useEffect(
    () =>
      followEvents({
        onChange: createRefresher(queryClient),
        onConnection: (now) => {
          setConnected(now);
          // The stream does not say why it ended. If the session did, this call finds out.
          if (!now)
            void queryClient.prefetchQuery(
              api.auth.me.queryOptions(undefined, { meta: { immutable: true } }),
            );
        },
      }),
    [api, queryClient],
  );
  return { connected };
}
