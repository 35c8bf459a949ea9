import type { DeliveryRow } from '@countersign/prisma/client';
import type { Channel } from '@countersign/workflows/protocol/channel';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { createTransport } from 'nodemailer';
import { z } from 'zod';
import { chooseNotices, composeMessage } from '../message';
import { type Post, SendError } from '../post';
import { connectionOf } from '../read-channels';
import { letterOf } from './letter';
import { messageIdOf, smtpOptions } from './smtp';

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
  const options = await smtpOptions(post.secrets, name, smtp, post.timings.timeoutMs);
  const letter = letterOf(await composeMessage(post, chooseNotices(rows, mostItems)));
  const transport = createTransport(options);
  try {
    await transport.sendMail({
      from: smtp.from,
      // As an object, it is one address whatever it holds.
      to: { name: '', address: recipient },
      messageId: messageIdOf(smtp, keyOf(rows)),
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

/** The same after a crash; new when an admin sends it again. */
function keyOf(rows: DeliveryRow[]): string {
  return rows
    .map(({ id, queuedAt }) => `${id}@${queuedAt.getTime()}`)
    .sort()
    .join();
}
