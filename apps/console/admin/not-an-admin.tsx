'use client';

import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';

export function NotAnAdmin(): ReactNode {
  return (
    <Page title="For admins">
      <Empty icon={Lock} title="These pages are for admins" heading="h1">
        <p>
          Policies, budgets, people and channels need the admin role in a project, and you have it
          in none. Ask an admin to give it to you, or to make the change.
        </p>
        <ButtonLink href="/">Back to the inbox</ButtonLink>
      </Empty>
    </Page>
  );
}
