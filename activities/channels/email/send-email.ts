import { createHash } from 'node:crypto';
import type { DeliveryRow } from '@countersign/prisma/client';
import { type Channel, isLoopbackHost, type Smtp } from '@countersign/workflows/protocol/channel';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { createTransport, type SMTPTransportOptions } from 'nodemailer';
import { z } from 'zod';
import { chooseNotices, composeMessage } from '../message';
import { type Post, SendError } from '../post';
import { connectionOf } from '../read-channels';
import { letterOf } from './letter';

const mostItems = 20;

const SmtpRefusal = z.object({ responseCode: z.number(), command: z.string() });

export async function sendEmail(
  post: Post,
  channel: Channel,
  { recipient }: DeliveryRow,
  rows: DeliveryRow[],
): Promise<void> {
  const { name, smtp } = await connectionOf(post.db, channel);
  if (!smtp) throw new SendError(`The connection "${name}" has no \`smtp\`.`);
  const options = await optionsOf(post, name, smtp);
  const letter = letterOf(await composeMessage(post, chooseNotices(rows, mostItems)));
  const transport = createTransport(options);
  try {
    await transport.sendMail({
      from: smtp.from,
      // As an object, it is one address whatever it holds.
      to: { name: '', address: recipient },
      messageId: messageIdOf(smtp, rows),
      headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
      ...letter,
    });
  } catch (error) {
    const refusal = SmtpRefusal.safeParse(error).data;
    // A wrong password or sender is mended by an admin, and then the retries go through.
    const final = refusal?.command === 'RCPT TO' && refusal.responseCode >= 500;
    throw new SendError(`Mail through ${smtp.host}:${smtp.port} failed: ${messageOf(error)}`, {
      final,
    });
  } finally {
    transport.close();
  }
}

export function tlsOf({ tls, host, port }: Smtp): NonNullable<Smtp['tls']> {
  if (tls) return tls;
  if (port === 465) return 'implicit';
  return isLoopbackHost(host) ? 'none' : 'starttls';
}

async function optionsOf(post: Post, name: string, smtp: Smtp): Promise<SMTPTransportOptions> {
  const { host, port, user, password } = smtp;
  const { timeoutMs } = post.timings;
  const pass = password && (await post.secrets.resolve(password, `The connection "${name}"`));
  // A server may quote what it was sent, and this is how AUTH PLAIN spells the password.
  if (pass) post.secrets.remember(`\0${user}\0${pass}`);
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

/** The same after a crash, so that a mailbox can drop the copy; new when an admin sends it again. */
function messageIdOf({ from }: Smtp, rows: DeliveryRow[]): string {
  const names = rows.map(({ id, queuedAt }) => `${id}@${queuedAt.getTime()}`).sort();
  const hash = createHash('sha256').update(names.join()).digest('hex').slice(0, 32);
  return `<${hash}@${from.slice(from.lastIndexOf('@') + 1).replace('>', '')}>`;
}
