import { Ellipsis } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Menu, MenuItem } from '../ui/menu';

const places = [
  { href: '/', label: 'Inbox', holds: /^\/(?:$|gates\/)/ },
  { href: '/goals', label: 'Goals', holds: /^\/goals/ },
  { href: '/playbooks', label: 'Playbooks', holds: /^\/playbooks/ },
  { href: '/watches', label: 'Watches', holds: /^\/(?:watches|rounds)/ },
  { href: '/agents', label: 'Agents', holds: /^\/agents/ },
  { href: '/insights', label: 'Insights', holds: /^\/insights/ },
  { href: '/catalog', label: 'Catalog', holds: /^\/catalog/ },
];
const adminPlace = { href: '/admin', label: 'Admin', holds: /^\/admin/ };

/** The others fold into a menu. A second row would push a gate's facts off the first screen. */
const SHOWN_WHEN_NARROW = 4;

const look =
  'whitespace-nowrap rounded-md px-1.5 py-1 font-medium text-muted text-sm hover:text-ink aria-[current=true]:bg-sunken aria-[current=true]:text-ink sm:px-2.5';

export function MainNav({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const path = usePathname();
  const all = [...places, ...(isAdmin ? [adminPlace] : [])];
  const folded = all.slice(SHOWN_WHEN_NARROW);
  const more = (
    <button
      type="button"
      aria-label="More pages"
      aria-current={folded.some(({ holds }) => holds.test(path))}
      className={`${look} lg:hidden`}
    >
      <Ellipsis className="h-5 w-4" />
    </button>
  );
  return (
    <nav aria-label="Main" className="-m-1 flex min-w-0 grow overflow-x-auto p-1 sm:gap-1">
      {all.map(({ href, label, holds }, place) => (
        <Link
          key={href}
          href={href}
          aria-current={holds.test(path)}
          className={`${look} ${place < SHOWN_WHEN_NARROW ? '' : 'max-lg:hidden'}`}
        >
          {label}
        </Link>
      ))}
      <Menu trigger={more}>
        {folded.map(({ href, label }) => (
          <MenuItem key={href} asChild>
            <Link href={href}>{label}</Link>
          </MenuItem>
        ))}
      </Menu>
    </nav>
  );
}
