import { authenticate, lifetimeMs } from '@countersign/activities/people/credentials';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Actor } from '@countersign/workflows/rules/rights';
import { cookieIn, setCookie } from './cookies';
import { publicUrl, service } from './service';

/** Who called the API: by their bearer token if they have one, and otherwise by their cookie. */
export async function identify(headers: Headers): Promise<Actor | null> {
  const { db } = service();
  const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token) return authenticate(db, 'token', token);
  const session = await sessionIn(headers);
  if (!session) return null;
  await refuseForeign(headers);
  return authenticate(db, 'session', session);
}

/** Refuses what another origin's page sent. `SameSite` is not enough: it ignores the port. */
export async function refuseForeign(headers: Headers): Promise<void> {
  const site = headers.get('sec-fetch-site') ?? 'none';
  if (['same-origin', 'none'].includes(site) && (await hasOwnOrigin(headers))) return;
  throw new CountersignError(
    'forbidden',
    "This request came from another site's page, so it is refused. Open the console itself, or use a token.",
  );
}

export async function hasOwnOrigin(headers: Headers): Promise<boolean> {
  const origin = headers.get('origin');
  if (origin === null) return true;
  if (URL.canParse(origin) && new URL(origin).host === headers.get('host')) return true;
  return origin === new URL(await publicUrl()).origin;
}

export function sessionIn(headers: Headers): Promise<string | undefined> {
  return cookieIn(headers, 'session');
}

/** The `Set-Cookie` value that starts a session, or with `null` ends it. */
export function sessionCookie(session: string | null): Promise<string> {
  return setCookie('session', session, lifetimeMs.session);
}
