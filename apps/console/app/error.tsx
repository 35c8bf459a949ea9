'use client';

import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';

export default function Failure({ retry }: { retry: () => void }): ReactNode {
  return (
    <Page title="Something went wrong">
      <Empty icon={CircleAlert} title="This page could not be shown" heading="h1">
        <p>
          If it happens again, run <code>countersign doctor</code> where the service runs.
        </p>
        <Button onClick={() => retry()}>Try again</Button>
      </Empty>
    </Page>
  );
}
