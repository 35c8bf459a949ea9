import { Webhook } from 'standardwebhooks';

const base64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})$/;

/** The three headers of Standard Webhooks. */
export function signedHeaders(
  secret: string,
  id: string,
  at: Date,
  body: string,
): Record<string, string> {
  const signatures = keysOf(secret).map((key) =>
    new Webhook(key, { format: 'raw' }).sign(id, at, body),
  );
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': signatures.join(' '),
  };
}

/**
 * Given a secret with no prefix, the standard's libraries decode it, and code written by hand uses
 * its bytes. The header is a list, so where both readings are possible, both are signed.
 */
export function keysOf(secret: string): Buffer[] {
  const encoded = secret.replace(/^whsec_/, '');
  const decoded = Buffer.from(encoded, 'base64');
  if (encoded !== secret && base64.test(encoded.padEnd(Math.ceil(encoded.length / 4) * 4, '='))) {
    return [decoded];
  }
  return base64.test(secret) ? [Buffer.from(secret), decoded] : [Buffer.from(secret)];
}
