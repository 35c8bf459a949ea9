import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useApi } from '../client/api';
import { entriesOf, type Groups } from './entries';

const TYPING_PAUSE_MS = 120;

/** What the service finds. It is never the answer to earlier text, which Enter would then open. */
export function useLookup(query: string): { found: Groups; searching: boolean; error: unknown } {
  const [asked, setAsked] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setAsked(query), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [query]);
  // Rows that followed the service's events would move under the cursor.
  const { data, error } = useQuery(
    useApi().lookup.find.queryOptions(query && asked === query ? { query } : skipToken, {
      meta: { immutable: true },
      gcTime: 0,
    }),
  );
  return { found: data ? entriesOf(data) : {}, searching: query !== '' && !data && !error, error };
}
