import { findInvitee } from '@countersign/activities/people/sign-in-links';
import { readSettings } from '@countersign/activities/settings/read-settings';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { publicUrl, service } from '../../server/service';
import { currentActor } from '../../server/session';
import { InvitationPage } from '../../sign-in/invitation-page';
import { Problem } from '../../sign-in/problems';
import { SignInPage } from '../../sign-in/sign-in-page';

const Parameter = z.string().min(1).nullable().catch(null);
const Query = z.object({
  code: Parameter,
  next: Parameter,
  problem: Problem.nullable().catch(null),
});

export default async function Page({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const query = Query.parse(await searchParams);
  const actor = await currentActor();
  const { db } = service();
  const invitee = query.code && (await findInvitee(db, query.code));
  if (query.code && invitee) {
    return <InvitationPage code={query.code} email={invitee} signedInAs={actor?.person.email} />;
  }
  const { oidc } = await readSettings(db);
  // The trip starts at the public address, since that is where its cookie must come back to.
  const provider = oidc && { label: oidc.label, url: `${await publicUrl()}/api/oidc/start` };
  return <SignInPage {...query} provider={provider} signedIn={actor !== null} />;
}
