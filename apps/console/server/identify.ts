import { authenticate, lifetimeMs } from '@countersign/activities/people/credentials';
import type { Actor } from '@countersign/workflows/rules/rights';
import { service } from './service';

/** Who sent a request: by its bearer token if it has one, and otherwise by its cookie. */
export async function identify(headers: Headers): Promise<Actor | null> {
  const { db } = service();
  const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token) return authenticate(db, 'token', token);
  const session = await sessionIn(headers);
  return session && !isForeign(headers) ? authenticate(db, 'session', session) : null;
}

/** Whether another origin's page sent it. `SameSite` is not enough: it ignores the port. */
export function isForeign(headers: Headers): boolean {
  const origin = headers.get('origin');
  if (origin === null || origin === new URL(service().publicUrl).origin) return false;
  return !URL.canParse(origin) || new URL(origin).host !== headers.get('host');
}

export async function sessionIn(headers: Headers): Promise<string | undefined> {
  const prefix = `${await cookieName()}=`;
  const cookies = (headers.get('cookie') ?? '').split(/;\s*/);
  return cookies.find((cookie) => cookie.startsWith(prefix))?.slice(prefix.length);
}

/** The `Set-Cookie` value that starts a session, or with `null` ends it. */
export async function sessionCookie(session: string | null): Promise<string> {
  const maxAge = session === null ? 0 : lifetimeMs.session / 1000;
  const secure = service().publicUrl.startsWith('https:') ? '; Secure' : '';
  return `${await cookieName()}=${session ?? ''}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${maxAge}${secure}`;
}

let installationId: string | undefined;

/** Cookies ignore the port too, and two installations may run side by side on one host. */
async function cookieName(): Promise<string> {
  installationId ??= (await service().db.installation.findFirstOrThrow()).id;
  return `countersign_${installationId}`;
}
