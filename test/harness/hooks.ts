import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';

export const HOOK_SECRET = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';

/** A request as GitHub sends it, under a new delivery id. */
export function fromGitHub(event: object | string, secret = HOOK_SECRET) {
  const body = typeof event === 'string' ? event : JSON.stringify(event);
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  const headers = { 'x-hub-signature-256': signature, 'x-github-delivery': crypto.randomUUID() };
  return { method: 'POST', body, headers };
}

/** A request that the standard's own library has signed. */
export function fromStandard(id: string, event: object | string, at = new Date()) {
  const body = typeof event === 'string' ? event : JSON.stringify(event);
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': new Webhook(HOOK_SECRET).sign(id, at, body),
  };
  return { method: 'POST', body, headers };
}
