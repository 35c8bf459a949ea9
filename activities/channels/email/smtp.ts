import { createHash } from 'node:crypto';
import { isLoopbackHost, type Smtp } from '@countersign/workflows/protocol/channel';
import type { SMTPTransportOptions } from 'nodemailer';
import type { Secrets } from '../../secrets/secrets';

export function tlsOf({ tls, host, port }: Smtp): NonNullable<Smtp['tls']> {
  if (tls) return tls;
  if (port === 465) return 'implicit';
  return isLoopbackHost(host) ? 'none' : 'starttls';
}

/** `timeoutMs` is for each step of the conversation. */
export async function smtpOptions(
  secrets: Secrets,
  name: string,
  smtp: Smtp,
  timeoutMs: number,
): Promise<SMTPTransportOptions> {
  const { host, port, user, password } = smtp;
  const pass = password && (await secrets.resolve(password, `The connection "${name}"`));
  // A server may quote what it was sent, and this is how AUTH PLAIN spells the password.
  if (pass) secrets.remember(`\0${user}\0${pass}`);
  const tls = tlsOf(smtp);
  return {
    host,
    port,
    secure: tls === 'implicit',
    requireTLS: tls === 'starttls',
    ignoreTLS: tls === 'none',
    tls: { rejectUnauthorized: true, minVersion: 'TLSv1.2' },
    auth: pass ? { user, pass } : undefined,
    dnsTimeout: timeoutMs,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}

/** The same for the same `key`, so that a mailbox can drop a copy. */
export function messageIdOf({ from }: Smtp, key: string): string {
  const hash = createHash('sha256').update(key).digest('hex').slice(0, 32);
  return `<${hash}@${from.slice(from.lastIndexOf('@') + 1).replace('>', '')}>`;
}
