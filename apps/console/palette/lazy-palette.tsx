import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { LONGEST_SEARCH } from '../client/use-list-state';
import type { Abilities } from '../shell/places';

/** Fetches the palette on first use. A plain field keeps what is typed meanwhile. */
export function LazyPalette(props: { can: Abilities; onLeave(): void }): ReactNode {
  const [typed, setTyped] = useState('');
  // With `lazy`, a failure to load would take the whole page away, and what was typed on it.
  const { data: loaded, error } = useQuery({
    queryKey: ['palette'],
    queryFn: async () => ({ Palette: (await import('./palette')).Palette }),
    staleTime: 'static',
    meta: { immutable: true },
  });
  if (loaded) return <loaded.Palette typed={typed} {...props} />;
  return (
    <>
      <input
        aria-label="Search or go to"
        value={typed}
        maxLength={LONGEST_SEARCH}
        onChange={(event) => setTyped(event.target.value)}
        className="h-12 border-b pr-4 pl-10.5 text-[1rem] outline-none"
      />
      <p role="status" className="px-4 py-6 text-center text-muted text-sm">
        {error
          ? 'Could not load the search. Check your connection, then reload the page.'
          : 'Loading…'}
      </p>
    </>
  );
}
