import { randomUUID } from 'node:crypto';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import MailComposer from 'nodemailer/lib/mail-composer';
import { messageIdOf, smtpOptions } from '../../channels/email/smtp';
import { digestOfBytes } from '../../ledger/digest';
import { nameOf } from '../../workspaces/raw-path';
import type { Acknowledgement, PackDependencies, Subject } from '../capability';
import { openArtifact } from './artifact-files';
import { senderOf } from './compose';
import { type Handed, handOver } from './hand-over';
import { type Mail, recipientsOf } from './mail';

const timeoutMs = 60_000;

export async function deliver(
  mail: Mail,
  subject: Subject,
  needs: PackDependencies,
): Promise<Acknowledgement> {
  const { name, smtp } = await senderOf(mail, subject.goal, needs);
  const options = await smtpOptions(needs.secrets, name, smtp, timeoutMs);
  // The same if a person has it sent again, so that a mailbox can drop the copy.
  const messageId = messageIdOf(smtp, subject.key ?? randomUUID());
  const addressed = (address: string) => ({ name: '', address });
  const message = new MailComposer({
    from: mail.from,
    to: mail.to.map(addressed),
    cc: mail.cc?.map(addressed),
    subject: mail.subject,
    text: mail.text,
    html: mail.html,
    attachments: await attachmentsOf(mail, subject, needs),
    messageId,
    headers: { 'Auto-Submitted': 'auto-generated' },
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  const envelope = { from: message.getEnvelope().from || '', to: recipientsOf(mail) };
  const { accepted, refused } = await handOver(options, envelope, await message.build());
  const handed = {
    accepted,
    refused: refused.map((one) => ({ ...one, reason: needs.secrets.scrub(one.reason) })),
  };
  return { detail: detailOf(smtp.host, handed), output: { messageId, ...handed } };
}

async function attachmentsOf(
  { attachments }: Mail,
  subject: Subject,
  needs: PackDependencies,
): Promise<{ filename: string; content: Buffer; contentTransferEncoding: 'base64' }[]> {
  if (!attachments) return [];
  const read = await openArtifact(subject, needs);
  const files = [];
  for (const { path, bytes, digest } of attachments) {
    const content = await read(path, bytes);
    if (digestOfBytes(content) !== digest) {
      throw new CountersignError(
        'conflict',
        `${path} is not the file that was approved, so nothing was sent.`,
      );
    }
    // In any other encoding its line ends could change on the way.
    files.push({ filename: nameOf(path), content, contentTransferEncoding: 'base64' as const });
  }
  return files;
}

function detailOf(host: string, { accepted, refused }: Handed): string {
  const took = `${host} accepted the mail for ${accepted.join(', ')}`;
  if (refused.length === 0) return `${took}. Its arrival cannot be checked.`;
  const others = refused.map(({ address, reason }) => `${address} (${reason})`).join(', ');
  return `${took} only. It was NOT sent to ${others}.`;
}
