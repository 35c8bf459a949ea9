import {
  Departure,
  departFor,
  type Provider,
  returnFrom,
} from '@countersign/activities/people/oidc-flow';
import { admit } from '@countersign/activities/people/oidc-sign-in';
import { readSettings } from '@countersign/activities/settings/read-settings';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { ownPath } from '../sign-in/destination';
import type { Problem } from '../sign-in/problems';
import { cookieIn, setCookie } from './cookies';
import { sessionCookie } from './identify';
import { publicUrl, service } from './service';

const tripMs = 10 * 60_000;
// A browser drops a cookie of more than 4 KB.
const longestPath = 2000;

const Trip = Departure.extend({ next: z.string() });
type Trip = z.infer<typeof Trip>;

/** Sends the browser to the identity provider. */
export async function handleDeparture(request: Request): Promise<Response> {
  const asked = ownPath(new URL(request.url).searchParams.get('next'));
  const next = asked && asked.length <= longestPath ? asked : '/';
  try {
    const { url, departure } = await departFor(await provider());
    const trip = Buffer.from(JSON.stringify({ ...departure, next })).toString('base64url');
    return redirect(url.href, await setCookie('singleSignOn', trip, tripMs));
  } catch (error) {
    return failed(error, next);
  }
}

/** Where the provider sends it back. Only the browser that set out holds the matching cookie. */
export async function handleReturn(request: Request): Promise<Response> {
  const trip = tripIn(await cookieIn(request.headers, 'singleSignOn'));
  if (!trip) return backToSignIn('expired', '/');
  const next = ownPath(trip.next) ?? '/';
  try {
    const from = await provider();
    const identity = await returnFrom(from, trip, new URL(request.url).search);
    const admission = await admit(service().db, from.oidc, identity);
    if ('refusal' in admission) return backToSignIn(admission.refusal, next);
    const spent = await setCookie('singleSignOn', null, 0);
    return redirect(next, await sessionCookie(admission.session), spent);
  } catch (error) {
    return failed(error, next);
  }
}

async function provider(): Promise<Provider> {
  const { db, secrets } = service();
  const { oidc } = await readSettings(db);
  if (oidc) return { oidc, secrets, redirectUrl: `${await publicUrl()}/api/oidc/callback` };
  throw new CountersignError('refused', 'Single sign-on is not set up. Add oidc to the settings.');
}

function tripIn(cookie = ''): Trip | null {
  try {
    return Trip.parse(JSON.parse(Buffer.from(cookie, 'base64url').toString()));
  } catch {
    return null;
  }
}

function failed(error: unknown, next: string): Promise<Response> {
  // The message alone: the error's cause can hold the provider's tokens.
  service().log.warn(`Single sign-on failed. ${messageOf(error)}`);
  const isUnconfirmed = error instanceof CountersignError && error.code === 'unauthenticated';
  return backToSignIn(isUnconfirmed ? 'unconfirmed' : 'unavailable', next);
}

async function backToSignIn(problem: Problem, next: string): Promise<Response> {
  const spent = await setCookie('singleSignOn', null, 0);
  return redirect(`/sign-in?${new URLSearchParams({ problem, next })}`, spent);
}

function redirect(location: string, ...cookies: string[]): Response {
  const headers = new Headers({ location, 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}
