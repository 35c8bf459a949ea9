'use client';

import type { Person } from '@countersign/workflows/protocol/primitives';
import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLive } from '../client/use-live';
import { AccountMenu } from './account-menu';
import { Logo } from './logo';
import { MainNav } from './main-nav';
import { PauseBanner } from './pause-banner';

interface ShellProps {
  person: Person;
  isAdmin: boolean;
  children: ReactNode;
}

export function Shell({ person, isAdmin, children }: ShellProps): ReactNode {
  const { connected } = useLive();
  return (
    <>
      <a
        href="#content"
        className="panel fixed -top-20 left-2 z-50 px-3 py-2 focus:top-2 print:hidden"
      >
        Skip to the content
      </a>
      <header className="border-b bg-panel print:hidden">
        <div className="mx-auto flex h-11 max-w-6xl items-center gap-2 px-4 sm:h-12 sm:gap-6 sm:px-6">
          <span className="flex items-center gap-2 font-semibold tracking-tight">
            <Logo className="size-5" />
            <span className="max-md:sr-only">Countersign</span>
          </span>
          <MainNav isAdmin={isAdmin} />
          <AccountMenu person={person} />
        </div>
      </header>
      <div role="status" className="sticky top-0 z-30 print:hidden">
        <PauseBanner />
        {!connected && (
          <p className="flex items-center justify-center gap-2 border-b bg-waiting-wash px-4 py-1.5 text-sm text-waiting">
            <WifiOff className="size-4 shrink-0" />
            Reconnecting. This page may be out of date.
          </p>
        )}
      </div>
      {children}
    </>
  );
}
