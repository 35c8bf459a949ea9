import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { type Abilities, groupsFor, inbox, type Place } from './places';

const MOST_COUNTED = 999;

export const navRow =
  'flex h-9 items-center gap-2.5 whitespace-nowrap rounded-md px-2 font-medium text-muted text-sm hover:bg-line/60 hover:text-ink aria-[current=true]:bg-line/80 aria-[current=true]:text-ink desk:h-7.5 [&>svg]:size-4 [&>svg]:shrink-0';

function InboxCount(): ReactNode {
  const { data } = useQuery(useApi().gate.inbox.queryOptions({ snoozed: false }));
  if (!data?.count) return null;
  return (
    <span className="ml-auto rounded-full bg-accent-fill px-1.5 text-[0.6875rem]/4.5 text-on-fill tabular-nums">
      {data.count > MOST_COUNTED ? `${MOST_COUNTED}+` : data.count}
      <span className="sr-only"> to decide</span>
    </span>
  );
}

interface LinkProps {
  place: Place;
  className?: string;
  onLeave?(): void;
}

export function PlaceLink({ place, className = '', onLeave }: LinkProps): ReactNode {
  const current = place.holds.test(usePathname());
  // Fetching ahead would load every page's scripts along with a gate's.
  return (
    <Link
      href={place.href}
      prefetch={false}
      aria-current={current}
      onClick={onLeave}
      className={`${navRow} ${className}`}
    >
      <place.icon />
      {place.label}
      {place === inbox && <InboxCount />}
    </Link>
  );
}

export function MainNav({ can, onLeave }: { can: Abilities; onLeave?(): void }): ReactNode {
  return (
    <nav aria-label="Main" className="space-y-4">
      {groupsFor(can).map(({ title, places }) => (
        <div key={title} className="space-y-px">
          {title && <p className="px-2 pb-1 text-muted text-xs">{title}</p>}
          {places.map((place) => (
            <PlaceLink key={place.href} place={place} onLeave={onLeave} />
          ))}
        </div>
      ))}
    </nav>
  );
}
