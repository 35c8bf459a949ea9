'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { Heading, Page } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Untrusted } from '../ui/untrusted';
import { Holdings } from './holdings';
import { LinkSection } from './link-section';
import { PasswordSection } from './password-section';
import { TokenSection } from './token-section';

export function AccountPage(): ReactNode {
  const { data: me, error, refetch } = useQuery(useApi().auth.me.queryOptions());
  if (!me) return <PendingPage what="your account" error={error} retry={refetch} />;
  const { name, email, groups } = me.person;
  return (
    <Page title="Your account" className="space-y-8 pb-16">
      <div className="space-y-2">
        <Heading>Your account</Heading>
        <p className="text-muted">
          <Untrusted>{name}</Untrusted> · {email}
        </p>
        <div className="flex flex-wrap gap-1.5">
          <Holdings roles={me.roles} groups={groups} />
          {me.roles.length === 0 && 'You have no role in any project. Ask an admin for one.'}
        </div>
      </div>
      <PasswordSection email={email} />
      <LinkSection />
      <TokenSection />
    </Page>
  );
}
