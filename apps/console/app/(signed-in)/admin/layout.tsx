import { projectsWith } from '@countersign/workflows/rules/rights';
import type { ReactNode } from 'react';
import { AdminTabs } from '../../../admin/admin-tabs';
import { NotAnAdmin } from '../../../admin/not-an-admin';
import { currentActor } from '../../../server/session';

// As with signing in, this is a courtesy: the API checks every call.
export default async function AdminLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const actor = await currentActor();
  if (!actor || projectsWith(actor, 'administer')?.length === 0) return <NotAnAdmin />;
  return (
    <>
      <AdminTabs />
      {children}
    </>
  );
}
