'use client';

import type { Person } from '@countersign/workflows/protocol/primitives';
import { WifiOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLive } from '../client/use-live';
import { Sidebar, TopBar } from './frame';
import { type Overlay, Overlays } from './overlays';
import { PauseBanner } from './pause-banner';
import type { Abilities } from './places';
import { useGlobalKeys } from './use-global-keys';

interface ShellProps {
  person: Person;
  can: Abilities;
  children: ReactNode;
}

export function Shell({ person, can, children }: ShellProps): ReactNode {
  const { connected } = useLive();
  const [overlay, open] = useState<Overlay | null>(null);
  useGlobalKeys(can, open);
  return (
    <div className="desk:pl-52 print:pl-0">
      <a
        href="#content"
        className="panel fixed -top-20 left-2 z-50 px-3 py-2 focus:top-2 print:hidden"
      >
        Skip to the content
      </a>
      <Sidebar person={person} can={can} open={open} />
      <TopBar person={person} can={can} open={open} />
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
      {overlay && <Overlays overlay={overlay} can={can} open={open} />}
    </div>
  );
}
