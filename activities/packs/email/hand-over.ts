import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { SMTPTransportOptions } from 'nodemailer';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { z } from 'zod';

export type Handed = {
  accepted: string[];
  refused: { address: string; reason: string }[];
};

/** The server's own no to one of our commands, which a broken connection is not. */
const Refusal = z.object({
  responseCode: z.number().min(400),
  command: z.enum(['MAIL FROM', 'RCPT TO', 'DATA']),
});

/**
 * Gives a message to an SMTP server, once. Opening the session is a step of its own, because a
 * failure until then surely sent nothing. Throws `unavailable` only if the server may have it.
 */
export async function handOver(
  options: SMTPTransportOptions,
  envelope: { from: string; to: string[] },
  message: Buffer,
): Promise<Handed> {
  const server = `${options.host}:${options.port}`;
  const connection = new SMTPConnection(options);
  const broken = new Promise<never>((_, reject) => {
    connection.on('error', reject).on('end', () => reject(new Error('the connection closed')));
  });
  const step = <T>(begin: (done: (error?: Error | null, value?: T) => void) => void) =>
    Promise.race([
      new Promise<T | undefined>((resolve, reject) =>
        begin((error, value) => (error ? reject(error) : resolve(value))),
      ),
      broken,
    ]);

  let sending = false;
  try {
    await step((done) => connection.connect(done));
    const { user, pass } = options.auth ?? {};
    if (pass) await step((done) => connection.login({ user, pass }, done));
    sending = true;
    const sent = await step<SMTPConnection.SentMessageInfo>((done) =>
      connection.send(envelope, message, done),
    );
    connection.quit();
    return {
      accepted: sent?.accepted ?? [],
      refused: (sent?.rejectedErrors ?? []).map(({ recipient = '', response = '' }) => ({
        address: recipient,
        reason: response,
      })),
    };
  } catch (error) {
    connection.close();
    throw sending && !Refusal.safeParse(error).success
      ? new CountersignError(
          'unavailable',
          `${server} did not say whether it took the mail: ${messageOf(error)}.`,
        )
      : new CountersignError(
          'refused',
          `Nothing was sent. Mail through ${server} failed: ${messageOf(error)}.`,
        );
  }
}
