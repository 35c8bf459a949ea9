import { whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { currentActor } from '../../server/session';
import { Shell } from '../../shell/shell';
import { PATH_HEADER, signInPath } from '../../sign-in/destination';

// This redirect is a courtesy. Pages hold no data of their own, and the API checks every call.
export default async function SignedInLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const actor = await currentActor();
  if (!actor) redirect(signInPath((await headers()).get(PATH_HEADER) ?? '/'));
  return (
    <Shell person={actor.person} isAdmin={whyNotAnyAdmin(actor) === null}>
      {children}
    </Shell>
  );
}
