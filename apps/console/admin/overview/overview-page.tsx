'use client';

import type { ReactNode } from 'react';
import { Heading, Page } from '../../ui/page';
import { PauseSwitch } from './pause-switch';
import { Queue } from './queue';
import { Standing } from './standing';

export function OverviewPage(): ReactNode {
  return (
    <Page title="Admin" className="space-y-6 pb-16">
      <div className="space-y-1">
        <Heading>Overview</Heading>
        <p className="text-muted text-sm">How the service is, and the switch that stops it.</p>
      </div>
      <Standing />
      <div className="grid grid-cols-1 gap-x-4 gap-y-7 lg:grid-cols-2">
        <PauseSwitch />
        <Queue />
      </div>
    </Page>
  );
}
