import { createHmac, timingSafeEqual } from 'node:crypto';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Signature } from '@countersign/workflows/protocol/trigger';
import { keysOf } from '../channels/webhook/sign';
import type { Claims } from './hook-request';

type Scheme = Signature['verify'];

const toleranceMs = 5 * 60_000;
const longestHeader = 2000;

const needs: Record<Scheme, string> = {
  github: "the header X-Hub-Signature-256, which GitHub sends once the webhook's secret is set",
  standard: 'the headers webhook-id, webhook-timestamp in seconds, and webhook-signature with v1',
};

/** All that can be checked with no secret and no body. It throws if none of the schemes is claimed. */
export function readClaims(headers: Headers, schemes: Scheme[], nowMs: number): Claims {
  const header = (name: string, form: RegExp): string | null => {
    const value = headers.get(name);
    return value !== null && value.length <= longestHeader && form.test(value) ? value : null;
  };
  const claims: Claims = {};
  const signature = header('x-hub-signature-256', /^sha256=[0-9a-f]{64}$/i);
  if (schemes.includes('github') && signature) {
    claims.github = { signature, delivery: header('x-github-delivery', /^[\w-]{1,100}$/) };
  }
  const id = header('webhook-id', /^[!-~]+$/);
  const timestamp = header('webhook-timestamp', /^\d{1,11}$/);
  const signatures = header('webhook-signature', /(?:^| )v1,/);
  if (schemes.includes('standard') && id && timestamp && signatures) {
    if (Math.abs(Number(timestamp) * 1000 - nowMs) > toleranceMs) {
      const message =
        "The webhook-timestamp is more than 5 minutes from now. Sign each attempt anew, and check the sender's clock.";
      throw new CountersignError('unauthenticated', message);
    }
    claims.standard = { signatures, id, timestamp };
  }
  if (claims.github || claims.standard) return claims;
  const needed = [...new Set(schemes)].map((scheme) => needs[scheme]).join('; or ');
  throw new CountersignError('unauthenticated', `The webhook is not signed. It needs ${needed}.`);
}

/** The standard's library is not used here, since it judges the timestamp by when a worker looks. */
export function isSigned(scheme: Scheme, secret: string, claims: Claims, body: Buffer): boolean {
  if (scheme === 'github') {
    const expected = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    return isSame(claims.github?.signature.toLowerCase() ?? '', expected);
  }
  if (!claims.standard) return false;
  const { id, timestamp, signatures } = claims.standard;
  return keysOf(secret).some((key) => {
    const hash = createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body);
    const expected = `v1,${hash.digest('base64')}`;
    return signatures.split(' ').some((given) => isSame(given, expected));
  });
}

function isSame(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}
