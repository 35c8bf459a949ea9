import { authenticate } from '@countersign/activities/people/credentials';
import type { Actor } from '@countersign/workflows/rules/rights';
import { headers } from 'next/headers';
import { hasOwnOrigin, sessionIn } from './identify';
import { service } from './service';

/** For server components. A link from a mail or another site may open a page: that changes nothing. */
export async function currentActor(): Promise<Actor | null> {
  const sent = await headers();
  const session = await sessionIn(sent);
  if (!session || !(await hasOwnOrigin(sent))) return null;
  return authenticate(service().db, 'session', session);
}
