'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { adminPages } from './admin-pages';

export function AdminTabs(): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Admin" className="border-b print:hidden">
      <div className="mx-auto flex max-w-6xl flex-wrap gap-x-5 px-4 sm:px-6">
        {adminPages.map(({ label, href }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={path === href ? 'page' : undefined}
            className="-mb-px border-transparent border-b-2 py-2 font-medium text-muted text-sm hover:text-ink aria-[current=page]:border-accent-fill aria-[current=page]:text-ink"
          >
            {label}
          </Link>
        ))}
      </div>
    </nav>
  );
}
