import { Ellipsis } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Menu, MenuItem } from '../ui/menu';

/**
 * Below which width a place leaves the bar for the menu. A second row would push a gate's facts off
 * the first screen.
 */
const folds = {
  never: { inBar: '', inMenu: 'hidden' },
  smallPhone: { inBar: 'max-[24rem]:hidden', inMenu: 'min-[24rem]:hidden' },
  desktop: { inBar: 'max-lg:hidden', inMenu: '' },
};

const places = [
  { href: '/', label: 'Inbox', holds: /^\/(?:$|gates\/)/, fold: folds.never },
  { href: '/goals', label: 'Goals', holds: /^\/goals/, fold: folds.never },
  { href: '/playbooks', label: 'Playbooks', holds: /^\/playbooks/, fold: folds.never },
  { href: '/watches', label: 'Watches', holds: /^\/(?:watches|rounds)/, fold: folds.smallPhone },
  { href: '/agents', label: 'Agents', holds: /^\/agents/, fold: folds.desktop },
  { href: '/insights', label: 'Insights', holds: /^\/insights/, fold: folds.desktop },
  { href: '/catalog', label: 'Catalog', holds: /^\/catalog/, fold: folds.desktop },
];
const adminPlace = { href: '/admin', label: 'Admin', holds: /^\/admin/, fold: folds.desktop };

const look =
  'whitespace-nowrap rounded-md px-1.5 py-1 font-medium text-muted text-sm hover:text-ink aria-[current=true]:bg-sunken aria-[current=true]:text-ink sm:px-2.5';

export function MainNav({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const path = usePathname();
  const all = [...places, ...(isAdmin ? [adminPlace] : [])];
  const more = (
    <button
      type="button"
      aria-label="More pages"
      aria-current={all.some(({ holds, fold }) => fold === folds.desktop && holds.test(path))}
      className={`${look} lg:hidden`}
    >
      <Ellipsis className="h-5 w-4" />
    </button>
  );
  return (
    <nav aria-label="Main" className="-m-1 flex min-w-0 grow overflow-x-auto p-1 sm:gap-1">
      {all.map(({ href, label, holds, fold }) => (
        <Link
          key={href}
          href={href}
          aria-current={holds.test(path)}
          className={`${look} ${fold.inBar}`}
        >
          {label}
        </Link>
      ))}
      <Menu trigger={more}>
        {all.map(({ href, label, fold }) => (
          <div key={href} className={fold.inMenu}>
            <MenuItem asChild>
              <Link href={href}>{label}</Link>
            </MenuItem>
          </div>
        ))}
      </Menu>
    </nav>
  );
}
