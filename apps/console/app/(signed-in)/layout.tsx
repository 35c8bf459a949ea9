import { projectsWith, type Right } from '@countersign/workflows/rules/rights';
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
  const may = (right: Right): boolean => projectsWith(actor, right)?.length !== 0;
  return (
    <Shell person={actor.person} can={{ operate: may('operate'), administer: may('administer') }}>
      {children}
    </Shell>
  );
}
