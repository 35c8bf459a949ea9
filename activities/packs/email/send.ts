import { Descriptor } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { listed, plural } from '@countersign/workflows/rules/wording';
import { z } from 'zod';
import type { PackDependencies, Writer } from '../capability';
import { parseInput } from '../describe';
import { checkBody, compose, Draft, senderOf } from './compose';
import { deliver } from './deliver';
import { Mail, previewOf, recipientsOf } from './mail';

const Output = z.object({
  messageId: z.string(),
  accepted: z.array(z.string()),
  refused: z.array(z.object({ address: z.string(), reason: z.string() })),
});

export const descriptor = Descriptor.parse({
  version: 1,
  id: 'email.send',
  major: 1,
  input: { ...z.toJSONSchema(Draft, { io: 'input' }) },
  output: { ...z.toJSONSchema(Output) },
  examples: [
    { to: ['ops@example.com'], subject: 'Disk almost full', text: 'db-2 is at 94%.' },
    { to: ['team@example.com'], file: 'report.md', attach: ['figures.csv'] },
  ],
  preconditions: ['It has exactly one of `text` and `file`', 'Each file is in the Artifact'],
  requires: ['connection:smtp'],
  readOnly: false,
  destructive: false,
  external: true,
  retry: 'never',
  profile: {
    summary: "Sends one email through the Goal's SMTP connection",
    category: 'email',
    tags: ['mail', 'message', 'notify', 'report', 'attachment'],
    examples: ['Email the report to the team', 'Write to the customer', 'Tell ops by mail'],
  },
});

export function createEmailSend(dependencies: PackDependencies): Writer {
  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      const draft = parseInput(descriptor, Draft, input);
      checkBody(draft);
      const { name, smtp } = await senderOf(draft, goal, dependencies);
      if (smtp.password)
        await dependencies.secrets.resolve(smtp.password, `The connection "${name}"`);
    },
    async plan(input, undo, subject) {
      if (undo) throw new CountersignError('refused', 'A mail cannot be taken back.');
      return describeMail(
        await compose(parseInput(descriptor, Draft, input), subject, dependencies),
      );
    },
    act: (step, subject) => deliver(Mail.parse(step.input), subject, dependencies),
  };
}

function describeMail(mail: Mail): Step {
  const recipients = recipientsOf(mail);
  const attached = mail.attachments
    ? `, with ${plural(mail.attachments.length, 'attachment')}`
    : '';
  return {
    capability: descriptor.id,
    major: descriptor.major,
    undo: false,
    reversible: false,
    input: mail,
    action: 'send the mail',
    // The recipients come first, so that no subject can push them out of a short line.
    consequence: `Sends a mail to ${listed(recipients, recipients.length)}${attached}: “${mail.subject}”.`,
    target: `mailto:${recipients.join(',')}`,
    preview: previewOf(mail),
  };
}
