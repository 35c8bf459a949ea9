import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export function newToken(): string {
  return `turn_${randomBytes(24).toString('hex')}`;
}

/** In any of the places where the model APIs put a key. */
export function carriesKey(request: IncomingMessage, url: URL, token: string): boolean {
  const { headers } = request;
  return [
    headers.authorization?.replace(/^bearer\s+/i, ''),
    headers['x-api-key'],
    headers['api-key'],
    headers['x-goog-api-key'],
    url.searchParams.get('key'),
  ].some((offered) => typeof offered === 'string' && same(offered, token));
}

export function carriesBearer(request: IncomingMessage, token: string): boolean {
  return same(/^bearer\s+(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '', token);
}

/** As the password of the proxy's address. */
export function carriesProxyPassword(request: IncomingMessage, token: string): boolean {
  const encoded = /^basic\s+(\S+)$/i.exec(request.headers['proxy-authorization'] ?? '')?.[1] ?? '';
  const pair = Buffer.from(encoded, 'base64').toString();
  return same(pair.slice(pair.indexOf(':') + 1), token);
}

function same(offered: string, token: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(offered), hash(token));
}
