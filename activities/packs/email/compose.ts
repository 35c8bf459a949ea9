import type { Smtp } from '@countersign/workflows/protocol/channel';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Name, Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { connectionsOf } from '../../connections/of-goal';
import { digestOfBytes } from '../../ledger/digest';
import type { PackDependencies, Subject } from '../capability';
import { openArtifact, textIn } from './artifact-files';
import type { Mail } from './mail';
import { renderMarkdown } from './render-markdown';

const mostBodyBytes = 128 * 1024;
const mostAttachedBytes = 15 * 1024 * 1024;

// ASCII only, so that no letter of another script can pass for one of a known address.
const Address = z
  .string()
  .max(254)
  .regex(/^[\w.+'=&/#$*^~{}-]+@[A-Za-z0-9.-]+$/, 'Give one address, such as ops@example.com');
const Addresses = z.union([Address, z.array(Address).min(1).max(50)], {
  error: 'Give an address such as ops@example.com, or a list of up to 50',
});
const ArtifactPath = Text.min(1)
  .max(1000)
  .regex(/^(?!\/|(?:.*\/)?\.\.\/).*$/, 'Give a path inside the Artifact, such as report.md');

export const Draft = z.strictObject({
  to: Addresses,
  cc: Addresses.optional(),
  subject: Text.max(500).optional().describe("Left out: the Goal's title"),
  text: Text.max(mostBodyBytes).optional().describe('The body, as plain text'),
  file: ArtifactPath.optional().describe(
    'Adoptions only, in place of `text`: the file of the Artifact that is the body. Markdown is rendered',
  ),
  attach: z
    .array(ArtifactPath)
    .max(20)
    .optional()
    .describe('Adoptions only: files of the Artifact'),
  connection: Name.optional().describe("Left out: the Goal's only SMTP connection"),
  from: Text.optional().describe("Left out: the connection's sender. It can be no other"),
});
type Draft = z.infer<typeof Draft>;

/** The connection that a mail goes through, as it is now. */
export async function senderOf(
  { connection, from }: Pick<Draft, 'connection' | 'from'>,
  goal: Goal,
  { db }: Pick<PackDependencies, 'db'>,
): Promise<{ name: string; smtp: Smtp }> {
  const [sender, other] = (await connectionsOf(db, goal)).flatMap(({ name, smtp }) =>
    smtp && (connection ?? name) === name ? [{ name, smtp }] : [],
  );
  if (!sender) {
    const which = connection ? `the SMTP connection "${connection}"` : 'an SMTP connection';
    throw new CountersignError(
      'refused',
      `email.send needs ${which}. An admin applies it, and the Goal names it under \`connections\`.`,
    );
  }
  if (other) {
    throw new CountersignError(
      'invalid',
      `The Goal has the SMTP connections "${sender.name}" and "${other.name}". Give email.send one as \`connection\`.`,
    );
  }
  if (from !== undefined && from !== sender.smtp.from) {
    throw new CountersignError(
      'refused',
      `The connection "${sender.name}" sends as ${sender.smtp.from}, and not as ${from}. Nothing was sent.`,
    );
  }
  return sender;
}

export function checkBody({ text, file }: Draft): void {
  if ((text === undefined) !== (file === undefined)) return;
  throw new CountersignError('invalid', 'email.send takes exactly one of `text` and `file`.');
}

export async function compose(
  draft: Draft,
  subject: Subject,
  needs: PackDependencies,
): Promise<Mail> {
  checkBody(draft);
  const { name, smtp } = await senderOf(draft, subject.goal, needs);
  return {
    connection: name,
    from: smtp.from,
    to: [...new Set([draft.to].flat())],
    ...(draft.cc && { cc: [...new Set([draft.cc].flat())] }),
    subject: oneLine(draft.subject ?? '') || oneLine(subject.goal.submission.title),
    ...(await bodyOf(draft, subject, needs)),
    ...(draft.attach?.length && { attachments: await handlesOf(draft.attach, subject, needs) }),
  };
}

/** Mail programs decode `=?…?=` wherever they find it, which would let a subject hide its text. */
function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .replaceAll('=?', '= ?')
    .trim();
}

async function bodyOf(
  { text = '', file }: Draft,
  subject: Subject,
  needs: PackDependencies,
): Promise<Pick<Mail, 'text' | 'html'>> {
  if (file === undefined) return { text: text.replace(/\r\n?/g, '\n') };
  const read = await openArtifact(subject, needs);
  const source = textIn(await read(file, mostBodyBytes), file).replace(/\r\n?/g, '\n');
  if (source.trim() === '')
    throw new CountersignError('refused', `${file} is empty, so there is nothing to mail.`);
  return {
    text: source,
    ...(/\.(?:md|markdown)$/i.test(file) && { html: renderMarkdown(source) }),
  };
}

async function handlesOf(
  paths: string[],
  subject: Subject,
  needs: PackDependencies,
): Promise<NonNullable<Mail['attachments']>> {
  const read = await openArtifact(subject, needs);
  const handles = [];
  let roomBytes = mostAttachedBytes;
  for (const path of new Set(paths)) {
    const content = await read(path, roomBytes);
    roomBytes -= content.length;
    handles.push({ path, bytes: content.length, digest: digestOfBytes(content) });
  }
  return handles;
}
